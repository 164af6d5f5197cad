#include "emit/Registry.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace cuke::passes;
using llvm::ArrayRef;
using llvm::createStringError;
using llvm::StringRef;

namespace cuke::emit {

Registry::Registry() : Backends{Cpu, Plain} {
  llvm::StringSet<> Seen;
  for (const ArrayRef<PassInfo> Pipeline :
       {cpuPipeline(), gpuPipeline(), OpenCl.Pipeline()})
    for (const PassInfo &Pass : Pipeline)
      if (Seen.insert(Pass.Name).second)
        add(Pass);
}

static bool isComplete(const PassInfo &Pass) { return Pass.Run; }
static bool isComplete(const Backend &Target) {
  return Target.Pipeline && Target.Emit;
}

template <typename Entry>
static llvm::Error verifyEntries(ArrayRef<Entry> Entries, StringRef Kind) {
  llvm::StringSet<> Seen;
  for (const Entry &E : Entries) {
    const std::string What = ("the " + Kind + " '" + E.Name + "'").str();
    if (E.Name.empty() || E.Name.find_first_of(",@") != StringRef::npos)
      return createStringError(What + " needs a name without ',' or '@'");
    if (!Seen.insert(E.Name).second)
      return createStringError(What + " exists already");
    if (!isComplete(E))
      return createStringError(What + " has a null function");
  }
  return llvm::Error::success();
}

llvm::Error Registry::verify() const {
  if (llvm::Error Fault = verifyEntries(ArrayRef(Passes), "pass"))
    return Fault;
  return verifyEntries(ArrayRef(Backends), "back end");
}

template <typename Entry>
static llvm::Expected<Entry> entryNamed(ArrayRef<Entry> Entries, StringRef Name,
                                        StringRef Kind, StringRef Kinds) {
  llvm::SmallVector<StringRef> Known;
  for (const Entry &E : Entries) {
    if (E.Name == Name)
      return E;
    Known.push_back(E.Name);
  }
  return createStringError("there is no " + Kind + " '" + Name + "'; the " +
                           Kinds + " are " + llvm::join(Known, ", "));
}

llvm::Expected<PassInfo> Registry::passNamed(StringRef Name) const {
  return entryNamed(ArrayRef(Passes), Name, "pass", "passes");
}

llvm::Expected<Backend> Registry::backendNamed(StringRef Name) const {
  return entryNamed(ArrayRef(Backends), Name, "back end", "back ends");
}

} // namespace cuke::emit
