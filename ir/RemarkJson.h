/// How remarks travel from cuke-opt to the driver.
#ifndef CUKE_IR_REMARKJSON_H
#define CUKE_IR_REMARKJSON_H

#include "ir/Remark.h"
#include "llvm/Support/JSON.h"

namespace cuke::ir {

llvm::json::Value toJSON(const Remark &Line);
bool fromJSON(const llvm::json::Value &Json, Remark &Line,
              llvm::json::Path Path);

} // namespace cuke::ir

#endif
