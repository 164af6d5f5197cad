#include "runtime/device/SessionTensors.h"

#include <cuke/abi.h>

namespace cuke::runtime::device {
namespace {

bool isHeld(const TensorBlock &Block) {
  return Block.state() & (TensorBlock::read_held | TensorBlock::write_held);
}

void freeForGood(TensorBlock &Block) {
  cuke_rt_tensor_free(static_cast<char *>(Block.elements()));
}

} // namespace

SessionTensors::Entry &SessionTensors::enter(TensorBlock &Block) {
  if (!Guard)
    Guard = std::unique_lock(TensorCopies::instance().Lock);
  return Known[&Block];
}

void SessionTensors::adopt(TensorBlock &Block) {
  // The user may write to these at any time, so they are memory like any other.
  if (knows(Block) || Block.state() & TensorBlock::write_held)
    return;
  Entry &Added = enter(Block);
  Memory.treatAsWhole(elementsOf(Block));
  auto &Copies = TensorCopies::instance().ByBlock;
  const auto Found = Copies.find(&Block);
  if (Found == Copies.end())
    return;
  const Coherence::Lasting &Bytes = Found->second.Bytes;
  // A view may have put some of it on the device already.
  if (Found->second.On != &*On || !Memory.inherit(Bytes))
    return bringHome(Block, /*Drop=*/true);
  Added.Valid = std::move(Found->second.Bytes.Valid);
  Added.Dirty = std::move(Found->second.Bytes.Dirty);
  Copies.erase(Found);
}

TensorBlock *SessionTensors::reuse(Address Size) {
  for (auto &[Block, State] : Known)
    if (State.IsNew && State.IsFreed && Block->bytes == Size) {
      State.IsFreed = State.IsHandedOver = false;
      return Block;
    }
  return nullptr;
}

TensorBlock &SessionTensors::make(Address Size) {
  TensorBlock &Block = makeTensor(Size);
  enter(Block).IsNew = true;
  Memory.noteUnset(elementsOf(Block));
  Memory.treatAsWhole(elementsOf(Block));
  return Block;
}

void SessionTensors::handOver(TensorBlock &Block) {
  if (const auto Found = Known.find(&Block); Found != Known.end())
    Found->second.IsHandedOver = true;
}

void SessionTensors::free(TensorBlock &Block) {
  adopt(Block);
  enter(Block).IsFreed = true;
}

void SessionTensors::unwind() {
  for (auto &[Block, State] : Known)
    State.IsFreed |= State.IsNew && !State.IsHandedOver;
}

ByteSet SessionTensors::bytesLeftBehind() const {
  ByteSet Left;
  for (const auto &[Block, State] : Known)
    if (State.IsFreed || !isHeld(*Block))
      Left |= ByteSet(elementsOf(*Block));
  return Left;
}

void SessionTensors::leaveOnDevice(TensorBlock &Block,
                                   Coherence::Lasting Bytes) {
  if (!Block.notify)
    Block.notify = notifyOfTensor;
  if (Bytes.Dirty.empty())
    Block.clear(TensorBlock::stale);
  Block.set(Bytes.Dirty.empty() ? TensorBlock::copied
                                : TensorBlock::copied | TensorBlock::stale);
  TensorCopies::instance().ByBlock[&Block] = {&*On, On.context(),
                                              std::move(Bytes)};
}

void SessionTensors::commit() noexcept {
  for (auto &[Block, State] : Known) {
    auto Bytes =
        State.IsFreed ? std::nullopt : Memory.bequeath(elementsOf(*Block));
    if (Bytes)
      leaveOnDevice(*Block, std::move(*Bytes));
    else
      dropCopy(*Block);
    if (State.IsFreed)
      freeForGood(*Block);
  }
  Known.clear();
}

void SessionTensors::abandon() noexcept {
  for (auto &[Block, State] : Known) {
    if (State.IsNew) {
      freeForGood(*Block);
      continue;
    }
    HasLost |= !(State.Dirty & Memory.overwritten()).empty();
    if (auto Bytes = Memory.bequeath(elementsOf(*Block))) {
      Bytes->Valid = (State.Valid - Memory.overwritten()) | State.Dirty;
      Bytes->Dirty = std::move(State.Dirty);
      leaveOnDevice(*Block, std::move(*Bytes));
    } else {
      dropCopy(*Block);
    }
  }
  Known.clear();
}

} // namespace cuke::runtime::device
