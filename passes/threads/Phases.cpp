#include "passes/threads/Phases.h"

#include "passes/analysis/Alias.h"
#include "passes/analysis/Interval.h"

namespace cuke::passes {

PhaseWriter::PhaseWriter(const Grid &Shape, Code &C,
                         llvm::ArrayRef<Value *> BlockIndex)
    : Shape(Shape), F(C.B.function()), C(C),
      Start(Builder(F, &C.B.block().front())), Same(Shape, Role::Blocks),
      ThreadCount(Shape.buildThreadCount(Start.B)) {
  for (const unsigned Axis : {0, 1, 2})
    Uniform.set(Shape.blockIndex(Axis), BlockIndex[Axis]);
}

PhaseWriter::Phase &PhaseWriter::phase() {
  if (Open)
    return *Open;
  Open = Phase{nullptr, nullptr, C.B, C.B.i64(0)};
  for (const unsigned Axis : {2, 1, 0}) {
    Value *Extent = Shape.threadsAlong(Axis);
    Open->Known[Shape.threadIndex(Axis)] = C.B.i64(0);
    if (Axis > 0 && Extent->asInteger() == 1)
      continue;
    Value *Count =
        Start.B.binary(OpKind::Min, Extent, C.B.i64(MaxBlockThreads));
    Open->B.Loc = Shape.Threads.Loc;
    Op *Loop = Open->B.forLoop(Count, {}, [](auto &&...) { return Values{}; });
    Loop->Kind = Axis == 0 ? OpKind::Generate : OpKind::For;
    Loop->Attrs.Role = Role(unsigned(Role::AlongX) + Axis);
    Open->Nest = Open->Nest ? Open->Nest : Loop;
    Open->Row = Loop;
    Open->B = Builder(F, &Loop->block().yield());
    Open->Known[Shape.threadIndex(Axis)] = indexOf(*Loop);
    Open->Rank = Open->B.add(Open->B.mul(Open->Rank, Count), indexOf(*Loop));
  }
  for (const auto &[Condition, Way] : Taken) {
    Op *If = Open->B.ifElse(inThread(Condition), nullptr);
    Open->B = Builder(F, &If->block(Way ? 0 : 1).yield());
  }
  return *Open;
}

Builder PhaseWriter::aheadOfPhase() {
  return Open ? Builder(F, Open->Nest) : C.B;
}

/// For whole warps, and \p Spare more threads.
Value *PhaseWriter::allocate(int64_t BytesPerThread, llvm::StringRef Name,
                             int64_t Spare) {
  const int64_t Most = llvm::alignTo(
      Shape.threadsPerBlock().value_or(MaxBlockThreads), WarpSize);
  if (const int64_t Bytes = (Most + Spare) * BytesPerThread;
      Bytes <= StackLeft) {
    StackLeft -= Bytes;
    return Start.B.allocate(Bytes, Name);
  }
  const Int Slots = roundUp(Start(ThreadCount), WarpSize) + Spare;
  return Start.B.value(OpKind::Alloca, (Slots * BytesPerThread).V, Scalar::Ptr);
}

static Value *elementAt(Builder &B, Value *Array, Value *Rank, int64_t Size) {
  return B.offset(Array, B.mul(Rank, B.i64(Size)));
}

/// A value is stored only once a later phase turns out to need it.
Value *PhaseWriter::arrayFor(Value *V) {
  if (Value *Known = Arrays.lookup(V))
    return Known;
  Value *Array = Arrays[V] = allocate(V->type().bytes(), V->Name);
  if (const auto Born = Births.find(V); Born != Births.end()) {
    const auto [Copy, Rank] = Born->second;
    Builder B(F, Copy->definition()->next());
    B.store(Copy, elementAt(B, Array, Rank, V->type().bytes()));
  }
  return Array;
}

/// Indices keep their form that way, and addresses their bases.
bool PhaseWriter::isWorthRecomputing(const Value *V) {
  if (!Same.varies(V) || V->argumentOf() == &Shape.body())
    return true;
  const Op *Source = V->definition();
  if (!Source || effectOf(Source->Kind) != Effect::Pure)
    return false;
  if (V->type().isPointer())
    return true;
  if (const auto Known = Recomputed.find(V); Known != Recomputed.end())
    return Known->second;
  const bool Worth = !V->type().isFloat() && isSpeculatable(F, *Source) &&
                     llvm::all_of(Source->operands(), [&](const Value *From) {
                       return isWorthRecomputing(From);
                     });
  return Recomputed[V] = Worth;
}

Value *PhaseWriter::inThread(Value *V) {
  Phase &Now = phase();
  if (!Same.varies(V))
    return Uniform[V];
  if (Value *Known = Now.Known[V])
    return Known;
  Value *Own = nullptr;
  if (const Op *Local = definedBy(V, OpKind::Alloca)) {
    Own = elementAt(Now.B, Arrays[V], Now.Rank,
                    llvm::alignTo(Local->Attrs.Size, 8));
  } else if (isWorthRecomputing(V)) {
    ValueMap Map;
    for (Value *Operand : V->definition()->operands())
      Map.set(Operand, inThread(Operand));
    Own = Now.B.clone(*V->definition(), Map)->result();
  } else {
    Own = Now.B.load(
        V->type(), elementAt(Now.B, arrayFor(V), Now.Rank, V->type().bytes()));
  }
  return Now.Known[V] = Own;
}

void PhaseWriter::bind(const Value *Original, Value *Copy) {
  Open->Known[Original] = Copy;
  Births[Original] = {Copy, Open->Rank};
}

/// Gives those of \p Targets that vary their values, all at once.
void PhaseWriter::assign(llvm::ArrayRef<Value *> Targets,
                         llvm::ArrayRef<Value *> Sources) {
  llvm::SmallVector<std::pair<Value *, Value *>> Moves;
  for (auto [Target, Source] : llvm::zip_equal(Targets, Sources))
    if (Same.varies(Target) && !Source->isUndef() &&
        arrayFor(Target) != Arrays.lookup(Source))
      Moves.emplace_back(arrayFor(Target), inThread(Source));
  for (auto [Array, V] : Moves)
    Open->B.store(V, elementAt(Open->B, Array, Open->Rank, V->type().bytes()));
  endPhase();
}

/// The copies of the \p Sources for those of \p Targets that do not vary.
Values PhaseWriter::uniformOf(llvm::ArrayRef<Value *> Targets,
                              llvm::ArrayRef<Value *> Sources) {
  Values Copies;
  for (auto [Target, Source] : llvm::zip_equal(Targets, Sources))
    if (!Same.varies(Target))
      Copies.push_back(Uniform[Source]);
  return Copies;
}

void PhaseWriter::bindUniform(llvm::ArrayRef<Value *> Originals,
                              llvm::ArrayRef<Value *> Copies) {
  for (const Value *Original : Originals)
    if (!Same.varies(Original)) {
      Uniform.set(Original, Copies.front());
      Copies = Copies.drop_front();
    }
}

void PhaseWriter::writeAlloca(Op &Alloca) {
  Value *Memory = Alloca.result();
  if (isShared(Alloca)) {
    const Wide Bytes =
        Alloca.operands().empty()
            ? Alloca.Attrs.Size
            : std::min<Wide>(rangeOf(Alloca.operand(0)).High, MaxSharedBytes);
    Uniform.set(Memory, Start.B.allocate(Bytes, Memory->Name));
  } else {
    Arrays[Memory] =
        allocate(llvm::alignTo(Alloca.Attrs.Size, 8), Memory->Name);
  }
}

/// It goes ahead of the open phase, unless that may change what it does.
void PhaseWriter::writeOnce(Op &O) {
  const auto Sensitive = collect(O, [](const Op &Inner) {
    return Inner.is(OpKind::Load) || mayTrap(Inner) || Inner.is(OpKind::While);
  });
  const auto Disturbs = [&](const Op *Effect) {
    return llvm::any_of(Sensitive, [&](const Op *Inner) {
      return !isAccessOrUpdate(*Effect) ||
             (Inner->is(OpKind::Load) && mayShareObject(F, *Inner, *Effect));
    });
  };
  if (Open && llvm::any_of(Open->Effects, Disturbs))
    endPhase();
  aheadOfPhase().clone(O, Uniform);
}

void PhaseWriter::writeInThreads(Op &O) {
  ValueMap Map;
  for (Value *Input : llvm::concat<Value *const>(O.operands(), capturesOf(O)))
    Map.set(Input, inThread(Input));
  Op *Copy = phase().B.clone(O, Map);
  for (auto [Original, Result] : llvm::zip(O.results(), Copy->results()))
    bind(Original, Result);
  O.walk([&](Op &Inner) {
    if (!Inner.numBlocks() && hasSideEffects(Inner))
      Open->Effects.push_back(&Inner);
  });
}

/// Gives what \p Body yields to those of \p Receivers that do not vary. The
/// first \p Skip values that it yields go to none.
Values PhaseWriter::writeInto(Block &Target, Block &Body,
                              llvm::ArrayRef<Value *> Receivers,
                              unsigned Skip) {
  const auto Yielded = Body.yield().operands().drop_front(Skip);
  C.within(Target, [&] {
    write(Body);
    assign(Receivers, Yielded);
  });
  return uniformOf(Receivers, Yielded);
}

void PhaseWriter::writeIf(Op &If) {
  endPhase();
  Op *Copy = C.B.create(OpKind::If, Uniform[If.operand(0)]);
  for (Block &Arm : If.blocks()) {
    Block &Target = Copy->addBlock();
    C.B.within(Target).yield(writeInto(Target, Arm, If.results()));
  }
  for (const Value *V : Copy->block().yield().operands())
    Copy->addResult(V->type());
  bindUniform(If.results(), Copy->results());
}

/// An arm that no thread takes is skipped, with what is done once in it.
void PhaseWriter::writeDivergentIf(Op &If) {
  for (const bool Way : {true, false}) {
    Block &Arm = If.block(Way ? 0 : 1);
    Value *Any = F.boolean(true);
    if (!Arm.onlyYields())
      Any = C.B.cast(tallyBlock(Combiner::Or, Scalar::I32,
                                [&](Builder &B) {
                                  Value *Own = inThread(If.operand(0));
                                  return B.cast(Way ? Own : B.negation(Own),
                                                Scalar::I32);
                                }),
                     Scalar::Bool);
    endPhase();
    Taken.emplace_back(If.operand(0), Way);
    C.when(C(Any), [&] {
      write(Arm);
      assign(If.results(), Arm.yield().operands());
    });
    Taken.pop_back();
  }
}

void PhaseWriter::writeLoop(Op &Loop) {
  const Values Carried = carriedArguments(Loop);
  assign(Carried, initialValues(Loop));
  Values Operands = uniformOf(Carried, initialValues(Loop));
  if (Loop.isCounted())
    Operands.insert(Operands.begin(), Uniform[Loop.operand(0)]);
  Op *Copy = C.B.create(Loop.Kind, Operands);
  Copy->Attrs = Loop.Attrs;
  Block &First = Copy->addBlock();
  for (const Value *Operand : Operands)
    First.addArgument(Operand->type());
  bindUniform(Loop.block().arguments(), First.arguments());

  // A result that is a carried value can stay in that one's array.
  const Values Last =
      Loop.isCounted() ? Carried
                       : Values(Loop.block().yield().operands().drop_front());
  for (auto [Result, V] : llvm::zip(Loop.results(), Last))
    if (!Same.varies(Result))
      Copy->addResult(Result->type());
    else if (Same.varies(V) && llvm::is_contained(Carried, V))
      Arrays[Result] = Arrays.lookup(V);
  if (Loop.isCounted()) {
    C.B.within(First).yield(writeInto(First, Loop.block(), Carried));
  } else {
    Values Yielded = writeInto(First, Loop.block(0), Loop.results(), 1);
    Yielded.insert(Yielded.begin(), Uniform[conditionOf(Loop)]);
    C.B.within(First).yield(Yielded);
    Block &Second = Copy->addBlock();
    C.B.within(Second).yield(writeInto(Second, Loop.block(1), Carried));
  }
  bindUniform(Loop.results(), Copy->results());
}

void PhaseWriter::write(Block &Body) {
  for (Op &O : llvm::drop_end(Body)) {
    C.B.Loc = O.Loc;
    if (O.is(OpKind::Alloca))
      writeAlloca(O);
    else if (!isCollective(O))
      Same.isSameForAll(O) ? writeOnce(O) : writeInThreads(O);
    else if (O.isLoop())
      writeLoop(O);
    else if (O.is(OpKind::If))
      Same.diverges(O) ? writeDivergentIf(O) : writeIf(O);
    else if (O.is(OpKind::Sync))
      endPhase();
    else if (O.is(OpKind::Exchange))
      writeExchange(O);
    else if (isWarpOperation(O))
      writeWarpTally(O);
    else
      Uniform.set(O.result(), tallyBlock(O.Attrs.Combiners[0].How,
                                         O.result()->type(), [&](Builder &) {
                                           return inThread(O.operand(0));
                                         }));
  }
}

} // namespace cuke::passes
