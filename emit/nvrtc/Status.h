#ifndef CUKE_EMIT_NVRTC_STATUS_H
#define CUKE_EMIT_NVRTC_STATUS_H

namespace cuke::emit {

/// How cuke-nvrtc exits. After a failure, its first line gives the cause.
enum NvrtcStatus : int {
  NvrtcCompiled,
  NvrtcFailed,
  NvrtcUnusable,
  NvrtcLacksArchitecture,
};

} // namespace cuke::emit

#endif
