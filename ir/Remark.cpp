#include "ir/Remark.h"

namespace cuke::ir {

std::string Refusal::message() const {
  std::string Text = "cannot follow " + Request + ": " + Reason;
  for (const Note &End : Notes)
    Text += (&End == Notes.data() ? " (" : ", and ") + End.Text + " at line " +
            std::to_string(End.Line) + (&End == &Notes.back() ? ")" : "");
  return Remedy.empty() ? Text : Text + "; " + Remedy;
}

} // namespace cuke::ir
