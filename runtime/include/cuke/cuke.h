/// Tensors and threads: a plain C++20 library, which becomes fused loops and
/// GPU kernels within a `[[cuke::kernel]]`. See docs/tensors.md and
/// docs/threads.md.
#ifndef CUKE_CUKE_H
#define CUKE_CUKE_H

#if __cplusplus < 202002L
#error "<cuke/cuke.h> needs C++20"
#endif

#include "tensor/arrange.h"
#include "tensor/einsum.h"
#include "tensor/elementwise.h"
#include "tensor/map.h"
#include "tensor/print.h"
#include "tensor/reduce.h"
#include "tensor/scan.h"
#include "tensor/select.h"
#include "tensor/soa.h"
#include "tensor/stencil.h"
#include "tensor/tensor.h"
#include "threads/atomics.h"
#include "threads/features.h"
#include "threads/integers.h"
#include "threads/launch.h"
#include "threads/matrix.h"

#endif
