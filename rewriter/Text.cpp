#include "rewriter/Text.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace cuke::rewriter {

std::string applyEdits(StringRef Source, ArrayRef<Edit> Edits) {
  auto Sorted = to_vector(make_pointer_range(Edits));
  sort(Sorted, [](const Edit *A, const Edit *B) {
    return std::pair(A->Offset, A) < std::pair(B->Offset, B);
  });
  const StringRef ByteOrderMark = "\xEF\xBB\xBF";
  size_t Done = Source.starts_with(ByteOrderMark) ? ByteOrderMark.size() : 0;
  std::string Result;
  for (const Edit &E : make_pointee_range(Sorted)) {
    if (E.Offset < Done)
      continue;
    Result += Source.slice(Done, E.Offset);
    Result += E.Text;
    Done = E.Offset + E.Length;
  }
  Result += Source.substr(Done);
  return Result;
}

void finishLine(std::string &Text) {
  if (!Text.ends_with('\n'))
    Text += '\n';
  if (StringRef(Text).rtrim().ends_with("\\"))
    Text += '\n';
}

std::string quote(StringRef Text) {
  std::string Literal = "\"";
  raw_string_ostream OS(Literal);
  for (char C : Text) {
    // `?` could start a trigraph.
    if (C == '"' || C == '\\' || C == '?')
      OS << '\\' << C;
    else if (static_cast<unsigned char>(C) < ' ')
      OS << format("\\%03o", C);
    else
      OS << C;
  }
  OS << '"';
  return Literal;
}

std::string lineDirective(unsigned Line, StringRef File) {
  return "#line " + std::to_string(Line) + " " + quote(File) + "\n";
}

/// Renaming over a device or a pipe would replace it.
static bool isSpecialFile(StringRef Path) {
  sys::fs::file_status Status;
  return Path == "-" || (!sys::fs::status(Path, Status) && is_other(Status));
}

static std::error_code writeAndFlush(raw_fd_ostream &OS, StringRef Contents) {
  OS << Contents;
  OS.flush();
  std::error_code Failure = OS.error();
  OS.clear_error();
  return Failure;
}

static Error writeInPlace(StringRef Path, StringRef Contents) {
  std::error_code Failure;
  raw_fd_ostream OS(Path, Failure);
  return errorCodeToError(Failure ? Failure : writeAndFlush(OS, Contents));
}

static Error writeAndRename(StringRef Path, StringRef Contents) {
  Expected<sys::fs::TempFile> File =
      sys::fs::TempFile::create(Path + ".part-%%%%%%");
  if (!File)
    return File.takeError();
  raw_fd_ostream OS(File->FD, /*shouldClose=*/false);
  if (std::error_code Failure = writeAndFlush(OS, Contents))
    return joinErrors(errorCodeToError(Failure), File->discard());
  return File->keep(Path);
}

Error writeFile(StringRef Path, StringRef Contents) {
  Error Failure = isSpecialFile(Path) ? writeInPlace(Path, Contents)
                                      : writeAndRename(Path, Contents);
  if (!Failure)
    return Error::success();
  return createStringError("cannot write '" + Path +
                           "': " + toString(std::move(Failure)));
}

} // namespace cuke::rewriter
