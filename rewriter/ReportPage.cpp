#include "rewriter/ReportPage.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace cuke::rewriter {

static constexpr char PageStyle[] =
#include "report_css.inc"
    ;

namespace {

/// Text that stays text on the page.
struct Escaped {
  StringRef Text;

  friend raw_ostream &operator<<(raw_ostream &OS, Escaped What) {
    std::string Valid =
        json::isUTF8(What.Text) ? What.Text.str() : json::fixUTF8(What.Text);
    std::replace_if(
        Valid.begin(), Valid.end(),
        [](unsigned char C) { return C < ' ' && C != '\n' && C != '\t'; }, ' ');
    printHTMLEscaped(Valid, OS);
    return OS;
  }
};

/// From the best.
enum Tone : uint8_t { Fast, Sequential, Declined };
constexpr const char *ToneClasses[] = {"fast", "sequential", "declined"};

Tone toneOf(const ir::Remark &Verdict) {
  const StringRef Outcome = Verdict.Outcome;
  return Outcome.starts_with("left as written") ? Declined
         : Outcome.starts_with("sequential")    ? Sequential
                                                : Fast;
}

class Page {
public:
  explicit Page(raw_ostream &OS) : OS(OS) {}
  void write(ArrayRef<KernelReport> Kernels);

private:
  void writeOverview(ArrayRef<KernelReport> Kernels);
  void writeKernel(const KernelReport &Kernel, size_t Number);
  void writeListing(StringRef File, unsigned First, unsigned Last,
                    ArrayRef<ir::Remark> Verdicts);
  void writeStretch(StringRef File, unsigned First, unsigned Last,
                    ArrayRef<ir::Remark> Verdicts);
  void writeVerdict(const ir::Remark &Verdict);
  ArrayRef<std::string> linesOf(StringRef File);

  raw_ostream &OS;
  StringMap<std::vector<std::string>> Files;
};

} // namespace

/// None if \p File cannot be read again, as standard input cannot.
ArrayRef<std::string> Page::linesOf(StringRef File) {
  auto [Known, IsNew] = Files.try_emplace(File);
  if (IsNew && sys::fs::is_regular_file(File))
    if (auto Buffer = MemoryBuffer::getFile(File)) {
      StringRef Text = (*Buffer)->getBuffer();
      Text.consume_front("\xEF\xBB\xBF");
      for (StringRef Line : split(Text, '\n'))
        Known->second.emplace_back(Line.rtrim());
    }
  return Known->second;
}

void Page::writeVerdict(const ir::Remark &Verdict) {
  OS << "<div class=\"verdict " << ToneClasses[toneOf(Verdict)]
     << "\"><p><span class=\"outcome\">" << Escaped{Verdict.Outcome}
     << "</span>";
  if (!Verdict.Detail.empty())
    OS << ": " << Escaped{Verdict.Detail};
  OS << "</p>";
  if (!Verdict.Remedy.empty())
    OS << "<p><b>Remedy:</b> " << Escaped{Verdict.Remedy} << "</p>";
  OS << "</div>\n";
}

/// \p Verdicts are all about the line \p First.
void Page::writeStretch(StringRef File, unsigned First, unsigned Last,
                        ArrayRef<ir::Remark> Verdicts) {
  const ArrayRef<std::string> Lines = linesOf(File);
  Tone Worst = Fast;
  for (const ir::Remark &Verdict : Verdicts)
    Worst = std::max(Worst, toneOf(Verdict));
  OS << "<div class=\"stretch\"><div class=\"source\">\n";
  for (unsigned Line = First; Line <= Last; ++Line) {
    const bool IsKnown = Line - 1 < Lines.size();
    const bool IsJudged = Line == First && !Verdicts.empty();
    if (!IsKnown && !IsJudged)
      break;
    OS << "<div class=\"line" << (IsJudged ? " judged " : "")
       << (IsJudged ? ToneClasses[Worst] : "") << "\" data-number=\"" << Line
       << "\">" << Escaped{IsKnown ? StringRef(Lines[Line - 1]) : ""}
       << "</div>\n";
  }
  OS << "</div><div>\n";
  for (const ir::Remark &Verdict : Verdicts)
    writeVerdict(Verdict);
  OS << "</div></div>\n";
}

/// \p Verdicts are in order, and lie from the line \p First to \p Last.
void Page::writeListing(StringRef File, unsigned First, unsigned Last,
                        ArrayRef<ir::Remark> Verdicts) {
  OS << "<p class=\"place\">" << Escaped{File} << ':' << First
     << "</p>\n<div class=\"listing\">\n";
  for (unsigned Line = First; Line <= Last;) {
    const ArrayRef<ir::Remark> Here = Verdicts.take_while(
        [&](const ir::Remark &Verdict) { return Verdict.Line == Line; });
    Verdicts = Verdicts.drop_front(Here.size());
    const unsigned Next = Verdicts.empty() ? Last + 1 : Verdicts.front().Line;
    writeStretch(File, Line, Next - 1, Here);
    Line = Next;
  }
  OS << "</div>\n";
}

void Page::writeKernel(const KernelReport &Kernel, size_t Number) {
  constexpr unsigned LinesAfterLoop = 2;
  OS << "<h2 id=\"kernel" << Number << "\">" << Escaped{Kernel.Name}
     << "</h2>\n";
  const unsigned Last = std::max(Kernel.LastLine, Kernel.Line);
  std::vector<ir::Remark> Own, OfCallees;
  for (const ir::Remark &R : Kernel.loops())
    (R.File == Kernel.File && Kernel.Line <= R.Line && R.Line <= Last
         ? Own
         : OfCallees)
        .push_back(R);
  if (Own.empty() && OfCallees.empty())
    OS << (Kernel.Instantiated ? "<p>It has no loops.</p>\n"
                               : "<p>It is never instantiated.</p>\n");
  writeListing(Kernel.File, Kernel.Line, Last, Own);
  for (ArrayRef<ir::Remark> Rest = OfCallees; !Rest.empty();) {
    const StringRef File = Rest.front().File;
    unsigned End = Rest.front().Line;
    const ArrayRef<ir::Remark> Near = Rest.take_while([&](const ir::Remark &R) {
      const bool GoesOn = R.File == File && R.Line <= End + 1;
      End = GoesOn ? R.Line + LinesAfterLoop : End;
      return GoesOn;
    });
    writeListing(File, Near.front().Line, End, Near);
    Rest = Rest.drop_front(Near.size());
  }
  if (Kernel.Schedule)
    OS << "<p><b>Schedule:</b> <code>[[cuke::schedule(&quot;"
       << Escaped{*Kernel.Schedule} << "&quot;)]]</code> "
       << Escaped{Kernel.ScheduleDetail} << "</p>\n";
  for (const auto &[Title, Text] : Kernel.listings())
    OS << "<details><summary>" << Escaped{Title} << "</summary><pre>"
       << Escaped{Text} << "</pre></details>\n";
}

void Page::writeOverview(ArrayRef<KernelReport> Kernels) {
  OS << "<table>\n<tr><th>Kernel<th>Loops optimized<th>Sequential"
        "<th>Left as written\n";
  for (auto [Number, Kernel] : enumerate(Kernels)) {
    unsigned Counts[std::size(ToneClasses)] = {};
    for (const ir::Remark &Verdict : Kernel.loops())
      ++Counts[toneOf(Verdict)];
    OS << "<tr><td><a href=\"#kernel" << Number << "\">" << Escaped{Kernel.Name}
       << "</a>";
    for (auto [Count, Class] : zip(Counts, ToneClasses))
      OS << "<td class=\"count outcome " << Class << "\">"
         << (Count ? utostr(Count) : "");
    OS << '\n';
  }
  OS << "</table>\n";
}

void Page::write(ArrayRef<KernelReport> Kernels) {
  OS << "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
        "<meta http-equiv=\"Content-Security-Policy\" "
        "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
        "<meta name=\"viewport\" content=\"width=device-width\">\n"
        "<title>cuke report</title>\n<style>"
     << PageStyle << "</style>\n<h1>cuke report</h1>\n";
  if (Kernels.empty())
    OS << "<p>This file has no kernels.</p>\n";
  else
    writeOverview(Kernels);
  for (auto [Number, Kernel] : enumerate(Kernels))
    writeKernel(Kernel, Number);
  OS << "</html>\n";
}

std::string reportPage(ArrayRef<KernelReport> Kernels) {
  std::string Text;
  raw_string_ostream OS(Text);
  Page(OS).write(Kernels);
  return Text;
}

} // namespace cuke::rewriter
