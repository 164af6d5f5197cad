#include "rewriter/Expander.h"
#include "plugin/Attributes.h"
#include "rewriter/Directives.h"
#include "clang/Basic/FileManager.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace cuke::rewriter {

static constexpr char AcceptAttributes[] = R"(#if defined(__clang__)
#pragma clang diagnostic ignored "-Wunknown-attributes"
#elif __GNUC__ >= 12
#pragma GCC diagnostic ignored_attributes "cuke::"
#else
#pragma GCC diagnostic ignored "-Wattributes"
#endif
)";

/// These warnings spare headers, and must spare them once expanded.
static constexpr char BeginHeader[] = R"(#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-const-variable"
#pragma GCC diagnostic ignored "-Wunused-function"
#pragma GCC diagnostic ignored "-Wunused-macros"
)";
static constexpr char BeginSystemHeader[] =
#include "quiet.inc"
    ;
static constexpr char EndHeader[] = "#pragma GCC diagnostic pop\n";

class Expander::Recorder : public PPCallbacks {
public:
  explicit Recorder(Expander &Owner)
      : Owner(Owner), Sources(Owner.PP.getSourceManager()) {}

  void InclusionDirective(SourceLocation Hash, const Token &Keyword, StringRef,
                          bool, CharSourceRange Name, OptionalFileEntryRef File,
                          StringRef, StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    if (!File)
      return;
    bool Computed = Name.getBegin().isMacroID();
    SourceLocation End =
        Computed ? Owner.PP.getLocForEndOfToken(
                       Sources.getExpansionRange(Name.getBegin()).getEnd())
                 : Name.getEnd();
    auto [Includer, Begin] = Sources.getDecomposedLoc(Hash);
    Owner.Inclusions.push_back(
        {Includer, Begin, Sources.getFileOffset(End), *File, FileID(),
         Computed || Keyword.getIdentifierInfo()->isStr("include_next")});
  }

  void LexedFileChanged(FileID File, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind, FileID,
                        SourceLocation) override {
    if (Reason == LexedFileChangeReason::EnterFile && !Owner.Inclusions.empty())
      Owner.Inclusions.back().Entered = File;
  }

private:
  Expander &Owner;
  const SourceManager &Sources;
};

Expander::Expander(Preprocessor &PP) : PP(PP) {
  PP.addPPCallbacks(std::make_unique<Recorder>(*this));
}

std::string Expander::absolutePath(StringRef Path) const {
  SmallString<256> Absolute = Path;
  PP.getFileManager().makeAbsolutePath(Absolute);
  llvm::sys::path::remove_dots(Absolute);
  return std::string(Absolute);
}

/// Header names have no escapes, so a path with a quote needs brackets.
static std::string headerName(const std::string &Path) {
  return StringRef(Path).contains('"') ? "<" + Path + ">" : '"' + Path + '"';
}

/// Replaces the text from \p First to \p Last, but for its line breaks.
static Edit replaceTokens(StringRef Text, StringRef First, StringRef Last,
                          std::string Replacement) {
  StringRef Old(First.begin(), Last.end() - First.begin());
  for (size_t Breaks = Old.count('\n'); Breaks > 0; --Breaks)
    Replacement += " \\\n";
  return {static_cast<unsigned>(Old.begin() - Text.begin()),
          static_cast<unsigned>(Old.size()), std::move(Replacement)};
}

/// The other compiler must take the branches that cuke took.
void Expander::fixFeatureTests(FileID File) {
  StringRef Text = PP.getSourceManager().getBufferData(File);
  if (!Text.contains("__has_cpp_attribute") || !Text.contains("cuke"))
    return;
  for (const SourceLine &Line : splitIntoLines(Text))
    for (ArrayRef<StringRef> Rest = Line.Tokens; Rest.size() >= 6;
         Rest = Rest.drop_front())
      if (Rest.take_front(4).equals(
              {"__has_cpp_attribute", "(", "cuke", "::"}) &&
          plugin::isAttributeName(Rest[4]))
        Edits[File].push_back(replaceTokens(Text, Rest[0], Rest[5], "1"));
}

/// Deals with what means something only in the file's own place.
void Expander::detachFromFolder(FileID File) {
  const SourceManager &Sources = PP.getSourceManager();
  StringRef Text = Sources.getBufferData(File);
  StringRef Folder = Sources.getFileEntryRefForID(File)->getDir().getName();
  auto MakeAbsolute = [&](StringRef Name) {
    if (!Name.starts_with("\"") || Name.starts_with("\"/"))
      return;
    std::string Path = (Folder + "/" + Name.drop_front().drop_back()).str();
    if (PP.getFileManager().getOptionalFileRef(Path))
      Edits[File].push_back(
          replaceTokens(Text, Name, Name, headerName(absolutePath(Path))));
  };

  for (const SourceLine &Line : splitIntoLines(Text)) {
    ArrayRef<StringRef> Tokens = Line.Tokens;
    if (Line.startsWith({"#", "pragma", "once"}) ||
        Line.startsWith({"#", "pragma", "GCC", "system_header"}) ||
        Line.startsWith({"#", "pragma", "clang", "system_header"}))
      Edits[File].push_back(replaceTokens(Text, Tokens[0], Tokens.back(), ""));
    else if (Line.startsWith({"_Pragma", "(", "\"once\"", ")"}))
      Edits[File].push_back(replaceTokens(Text, Tokens[0], Tokens[3], ""));
    else if (Line.startsWith({"#", "include"}) && Tokens.size() > 2)
      MakeAbsolute(Tokens[2]);
    else
      for (size_t I = 0; I + 2 < Tokens.size(); ++I)
        if (Tokens[I] == "__has_include")
          MakeAbsolute(Tokens[I + 2]);
  }
}

/// The compiler cannot know that the output holds a `#pragma once` file, so no
/// #include of it may remain.
bool Expander::isExpandedOnce(FileEntryRef File) const {
  return PP.getHeaderSearchInfo().getFileInfo(File).isPragmaOnce &&
         any_of(llvm::make_first_range(Edits), [&](FileID Expanded) {
           return PP.getSourceManager().getFileEntryRefForID(Expanded) == File;
         });
}

void Expander::chooseFilesToExpand() {
  const SourceManager &Sources = PP.getSourceManager();
  // What -include brings in stays outside the output.
  llvm::SetVector<FileID> Reachable;
  Reachable.insert(Sources.getMainFileID());
  for (const Inclusion &Include : Inclusions)
    if (Include.Entered.isValid() && Reachable.contains(Include.Includer))
      Reachable.insert(Include.Entered);
  for (FileID File : Reachable)
    fixFeatureTests(File);

  Edits.try_emplace(Sources.getMainFileID());
  for (size_t Before = 0; Before != Edits.size();) {
    Before = Edits.size();
    for (const Inclusion &Include : llvm::reverse(Inclusions))
      if (Reachable.contains(Include.Includer) &&
          (Edits.contains(Include.Entered) || isExpandedOnce(Include.File)))
        Edits.try_emplace(Include.Includer);
  }
}

static std::string lineDirectiveAt(SourceLocation Where,
                                   const SourceManager &Sources) {
  PresumedLoc Place = Sources.getPresumedLoc(Where);
  return lineDirective(Place.getLine(), Place.getFilename());
}

std::string Expander::textOf(const Inclusion &Include) {
  const SourceManager &Sources = PP.getSourceManager();
  bool IsSystem =
      Sources.isInSystemHeader(Sources.getLocForEndOfFile(Include.Entered));
  return (IsSystem ? BeginSystemHeader : BeginHeader) +
         textOf(Include.Entered) + EndHeader +
         lineDirectiveAt(Sources.getComposedLoc(Include.Includer, Include.End),
                         Sources);
}

std::string Expander::textOf(FileID File) {
  const SourceManager &Sources = PP.getSourceManager();
  StringRef Source = Sources.getBufferData(File);
  for (const Inclusion &Include : Inclusions) {
    if (Include.Includer != File)
      continue;
    auto Replace = [&](std::string Text) {
      Edits[File].push_back(
          {Include.Begin, Include.End - Include.Begin, std::move(Text)});
    };
    if (Edits.contains(Include.Entered))
      Replace(textOf(Include));
    else if (isExpandedOnce(Include.File))
      Replace(std::string(Source.slice(Include.Begin, Include.End).count('\n'),
                          '\n'));
    else if (Include.Indirect &&
             !PP.getHeaderSearchInfo().getFileDirFlavor(Include.File))
      Replace("#include " + headerName(absolutePath(Include.File.getName())));
  }
  detachFromFolder(File);

  std::string Text =
      lineDirectiveAt(Sources.getLocForStartOfFile(File), Sources) +
      applyEdits(Source, Edits[File]);
  finishLine(Text);
  return Text;
}

std::string Expander::expand(const Rewrite &Changes) {
  Edits = Changes.Edits;
  chooseFilesToExpand();
  std::string Text =
      "// Made by cuke-rewrite. Edit the original file instead.\n";
  Text += AcceptAttributes + Changes.Prelude +
          textOf(PP.getSourceManager().getMainFileID());
  if (!Changes.Epilogue.empty())
    Text += lineDirective(1, "<cuke>") + Changes.Epilogue;
  return Text;
}

std::vector<std::string> Expander::dependencies() const {
  const SourceManager &Sources = PP.getSourceManager();
  llvm::SetVector<FileEntryRef> Files;
  Files.insert(*Sources.getFileEntryRefForID(Sources.getMainFileID()));
  for (const Inclusion &Include : Inclusions)
    Files.insert(Include.File);
  std::vector<std::string> Paths;
  for (FileEntryRef File : Files)
    Paths.push_back(absolutePath(File.getName()));
  return Paths;
}

} // namespace cuke::rewriter
