#include "rewriter/CudaImages.h"
#include "emit/nvrtc/Status.h"
#include "rewriter/Subprocess.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace cuke::rewriter {

static bool fromJSON(const json::Value &Value, CudaImage &Image,
                     json::Path Path) {
  json::ObjectMapper Fields(Value, Path);
  std::string Base64;
  return Fields && Fields.map("architecture", Image.Architecture) &&
         Fields.map("is_ptx", Image.IsPtx) && Fields.map("base64", Base64) &&
         !errorToBool(decodeBase64(Base64, Image.Bytes));
}

static Error nvrtcFault(const Twine &What, const Twine &Cause) {
  return createStringError(
      What + " (" + Cause +
      "); please report this to cuke with the output of "
      "the option dump-cuda, and use targets=cpu meanwhile");
}

Expected<std::vector<CudaImage>> compileCuda(StringRef Source,
                                             const Options &Opts) {
  Subprocess Program{"the CUDA compiler",
                     Opts.CudaCompiler,
                     Opts.TimeLimitSeconds,
                     {"--library=" + Opts.NvrtcLibrary}};
  for (unsigned Architecture : Opts.CudaArchitectures)
    Program.Options.push_back("--arch=" + std::to_string(Architecture));
  Expected<Subprocess::Ending> End = Program.run(Source);
  if (!End)
    return End.takeError();

  switch (End->Status) {
  case emit::NvrtcCompiled:
    break;
  case emit::NvrtcUnusable:
    return createStringError("NVRTC cannot be loaded (" + End->Cause +
                             "); name another toolkit with cuda-path=DIR, or "
                             "use targets=cpu");
  case emit::NvrtcLacksArchitecture:
    return make_error<UnknownArchitecture>("cuda-arch: " + End->Cause);
  default:
    return nvrtcFault(End->Status < 0 ? "NVRTC crashed" : "NVRTC failed",
                      End->Cause);
  }
  auto Images = json::parse<std::vector<CudaImage>>(End->Output);
  if (!Images)
    return nvrtcFault("NVRTC's answer cannot be read",
                      toString(Images.takeError()));
  return Images;
}

} // namespace cuke::rewriter
