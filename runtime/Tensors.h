#ifndef CUKE_RUNTIME_TENSORS_H
#define CUKE_RUNTIME_TENSORS_H

#include <cuke/tensor/block.h>

namespace cuke::runtime {

using TensorBlock = cuke_detail::block;

/// Throws std::bad_alloc.
TensorBlock &makeTensor(size_t Bytes);

/// What a block that the runtime knows calls.
void notifyOfTensor(TensorBlock *Block, TensorBlock::event What);

} // namespace cuke::runtime

#endif
