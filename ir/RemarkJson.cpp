#include "ir/RemarkJson.h"

namespace json = llvm::json;

namespace cuke::ir {

json::Value toJSON(const Remark &Line) {
  return json::Object{{"file", json::fixUTF8(Line.File)},
                      {"line", Line.Line},
                      {"column", Line.Column},
                      {"outcome", Line.Outcome},
                      {"detail", json::fixUTF8(Line.Detail)},
                      {"remedy", json::fixUTF8(Line.Remedy)}};
}

bool fromJSON(const json::Value &Json, Remark &Line, json::Path Path) {
  json::ObjectMapper Fields(Json, Path);
  int Row = 0, Column = 0;
  const bool Complete = Fields && Fields.map("file", Line.File) &&
                        Fields.map("line", Row) &&
                        Fields.map("column", Column) &&
                        Fields.map("outcome", Line.Outcome) &&
                        Fields.mapOptional("detail", Line.Detail) &&
                        Fields.mapOptional("remedy", Line.Remedy);
  Line.Line = Row;
  Line.Column = Column;
  return Complete;
}

} // namespace cuke::ir
