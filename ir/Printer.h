#ifndef CUKE_IR_PRINTER_H
#define CUKE_IR_PRINTER_H

#include "ir/IR.h"
#include "llvm/Support/raw_ostream.h"

namespace cuke::ir {

/// Writes \p F in the text form of docs/ir.md. With \p Locations nothing is
/// lost: parsing the text and printing it again gives the same text.
void print(const Function &F, llvm::raw_ostream &OS, bool Locations = true);

/// Writes the line that `print` gives for \p O, which lies in \p F, without its
/// location and blocks.
void printHeading(const Function &F, const Op &O, llvm::raw_ostream &OS);

} // namespace cuke::ir

#endif
