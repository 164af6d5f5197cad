#include "ir/RemarkJson.h"

namespace json = llvm::json;

namespace cuke::ir {

static json::Value toJSON(const Refusal::Note &Note) {
  return json::Object{{"file", json::fixUTF8(Note.File)},
                      {"line", Note.Line},
                      {"column", Note.Column},
                      {"text", json::fixUTF8(Note.Text)}};
}

static bool fromJSON(const json::Value &Json, Refusal::Note &Note,
                     json::Path Path) {
  json::ObjectMapper Fields(Json, Path);
  int Row = 0, Column = 0;
  const bool Complete =
      Fields && Fields.map("file", Note.File) && Fields.map("line", Row) &&
      Fields.map("column", Column) && Fields.map("text", Note.Text);
  Note.Line = Row;
  Note.Column = Column;
  return Complete;
}

static json::Value toJSON(const Refusal &Why) {
  return json::Object{{"request", json::fixUTF8(Why.Request)},
                      {"reason", json::fixUTF8(Why.Reason)},
                      {"remedy", json::fixUTF8(Why.Remedy)},
                      {"notes", Why.Notes}};
}

static bool fromJSON(const json::Value &Json, Refusal &Why, json::Path Path) {
  json::ObjectMapper Fields(Json, Path);
  return Fields && Fields.map("request", Why.Request) &&
         Fields.map("reason", Why.Reason) && Fields.map("remedy", Why.Remedy) &&
         Fields.map("notes", Why.Notes);
}

json::Value toJSON(const Remark &Line) {
  json::Array Schedule;
  for (const std::string &Request : Line.Schedule)
    Schedule.push_back(json::fixUTF8(Request));
  return json::Object{{"file", json::fixUTF8(Line.File)},
                      {"line", Line.Line},
                      {"column", Line.Column},
                      {"outcome", Line.Outcome},
                      {"detail", json::fixUTF8(Line.Detail)},
                      {"remedy", json::fixUTF8(Line.Remedy)},
                      {"name", json::fixUTF8(Line.Name)},
                      {"schedule", std::move(Schedule)},
                      {"refusals", Line.Refusals}};
}

bool fromJSON(const json::Value &Json, Remark &Line, json::Path Path) {
  json::ObjectMapper Fields(Json, Path);
  int Row = 0, Column = 0;
  const bool Complete =
      Fields && Fields.map("file", Line.File) && Fields.map("line", Row) &&
      Fields.map("column", Column) && Fields.map("outcome", Line.Outcome) &&
      Fields.mapOptional("detail", Line.Detail) &&
      Fields.mapOptional("remedy", Line.Remedy) &&
      Fields.mapOptional("name", Line.Name) &&
      Fields.mapOptional("schedule", Line.Schedule) &&
      Fields.mapOptional("refusals", Line.Refusals);
  Line.Line = Row;
  Line.Column = Column;
  return Complete;
}

} // namespace cuke::ir
