/// The primitives of cuke/threads/primitives.h.
#include "plugin/Lifter.h"

#include <cuke/abi.h>

using namespace clang;

namespace cuke::plugin {

bool isLaunch(const FunctionDecl &Function) {
  return Function.getIdentifier() && Function.getName() == "launch" &&
         isOfCukeHeaders(Function);
}

int64_t firstTemplateArgument(const CallExpr &Call) {
  return Call.getDirectCallee()
      ->getTemplateSpecializationArgs()
      ->get(0)
      .getAsIntegral()
      .getExtValue();
}

Value *Lifter::callClosure(const Expr &Lambda, Value *Closure,
                           ArrayRef<Value *> Numbers) {
  const CXXMethodDecl &Operator =
      *Lambda.getType()->getAsCXXRecordDecl()->getLambdaCallOperator();
  ir::Values Parameters;
  for (auto [Parameter, Number] : llvm::zip(Operator.parameters(), Numbers)) {
    const QualType T = Parameter->getType();
    Parameters.push_back(allocate(B, T));
    store(B.cast(Number, irType(T), /*Exact=*/true), Parameters.back(), T);
  }
  return inlineCall(Operator, Closure, Parameters, nullptr);
}

void Lifter::launch(const CallExpr &E) {
  Result.Loops.push_back(UserNode->getBeginLoc());
  ir::Values Shape;
  for (Value *Number : extentsOf(E.getArg(0)))
    Shape.push_back(B.cast(Number, Scalar::I64));
  Value *Run = evaluate(E.getArg(1)), *Reserve = evaluate(E.getArg(2));

  ir::Op *Made = B.create(OpKind::Threads, Shape);
  Made->Attrs.Checked = Settings.Checked;
  ir::Block &Body = Made->addBlock();
  for (const char *Name : {"block_x", "block_y", "block_z", "x", "y", "z"})
    Body.addArgument(Scalar::I64, Name);
  SharedArrays.clear();
  {
    const llvm::SaveAndRestore Inside(Threads, Made);
    const llvm::SaveAndRestore Here(B, B.within(Body));
    callClosure(*E.getArg(1), Run, Body.arguments());
  }

  // The plain build stops at the first array that does not fit.
  uint64_t Bytes = 0;
  for (const SharedArray &Each : SharedArrays)
    if (Each.Site.Within) {
      Bytes += llvm::alignTo(sizeOf(Each.Type), 16);
      callClosure(*E.getArg(2), Reserve, B.i64(int64_t(Bytes)));
    }
  ir::Op *Last = B.yield();
  Made->moveBefore(Last);
  Last->erase();
}

/// Tells arrays apart as the plain build does, by `std::source_location`.
Value *Lifter::sharedMemory(StringRef Name, const CallExpr &E) {
  const bool IsDynamic = Name == "dynamic_shared";
  const QualType T = IsDynamic
                         ? Context.VoidTy
                         : E.getType()->getPointeeType().getCanonicalType();
  const CallSite Site = Name == "shared" ? LastSite : CallSite();
  const SourceManager &Sources = Context.getSourceManager();
  const SourceLocation Place = Sources.getExpansionLoc(Site.Where);
  for (const SharedArray &Each : SharedArrays)
    if (Each.Type == T && Each.Site.Within == Site.Within &&
        Sources.getExpansionLoc(Each.Site.Where) == Place) {
      if (Each.Site.Where != Site.Where)
        decline(Cause::SharedPlace, "this array");
      return Each.Memory;
    }
  ir::Builder Front = atFront(Threads->block());
  Value *Array =
      IsDynamic
          ? Front.value(OpKind::Alloca, Threads->operands().back(), Scalar::Ptr)
          : Front.allocate(std::max<uint64_t>(sizeOf(T), 1));
  Array->definition()->Attrs.Role = ir::Role::Blocks;
  Array->Name = "shared";
  SharedArrays.push_back({Site, T, Array});
  return Array;
}

void Lifter::multiplyFragments(const CallExpr &E) {
  Value *Sums = evaluate(E.getArg(0));
  ir::Values Places, Operands;
  for (int64_t Index = 0; Index < 4; ++Index) {
    Places.push_back(advance(Sums, B.i64(Index), Context.FloatTy));
    Operands.push_back(load(Places.back(), Context.FloatTy));
  }
  for (const Expr *Word : llvm::drop_begin(E.arguments()))
    Operands.push_back(evaluate(Word));
  ir::Op *Product = B.create(OpKind::Multiply, Operands,
                             ir::typesOf(ArrayRef(Operands).take_front(4)));
  Product->Attrs.Integers = {firstTemplateArgument(E)};
  for (auto [Sum, Place] : llvm::zip(Product->results(), Places))
    store(Sum, Place, Context.FloatTy);
}

void Lifter::checkIndices(const CallExpr &E) {
  if (!Threads || !Settings.Checked)
    return;
  const auto Numbers = [&](const Expr *Argument) {
    return livesInMemory(Argument->getType()) ? extentsOf(Argument)
                                              : ir::Values{evaluate(Argument)};
  };
  const ir::Values Indices = Numbers(E.getArg(0));
  for (auto [Index, Extent] : llvm::zip(Indices, Numbers(E.getArg(1))))
    B.create(OpKind::Check, {Index, Extent})->Attrs.Integers = {
        cuke_rt_indexes};
}

/// Loads all of a small object before it stores any, and says how each part is
/// aligned, so that a GPU can move it in one piece. False for other objects.
bool Lifter::copyAligned(Value *To, Value *From, QualType T) {
  constexpr unsigned MaxScalars = 16;
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  if (!Threads || !Class ||
      !(Class->hasAttr<AlignedAttr>() ||
        (isOfCukeHeaders(*Class) && Class->hasAttr<MayAliasAttr>())))
    return false;
  const std::optional<Parts> Scalars = scalarsOf(Context, T, MaxScalars);
  if (!Scalars || llvm::any_of(*Scalars, [](const Part &Piece) {
        return Piece.Type->isPointerType() || Piece.Type->isReferenceType() ||
               (Piece.Field && Piece.Field->isBitField());
      }))
    return false;
  const uint64_t Alignment = Context.getTypeAlignInChars(T).getQuantity();
  const auto Describe = [&](const Part &Piece) {
    B.block().yield().Attrs.Size = llvm::MinAlign(Alignment, Piece.Offset);
  };
  ir::Values Loaded;
  for (const Part &Piece : *Scalars) {
    Loaded.push_back(load(partAddress(From, Piece), Piece.Type));
    Describe(Piece);
  }
  for (auto [Piece, V] : llvm::zip(*Scalars, Loaded)) {
    store(V, partAddress(To, Piece), Piece.Type);
    Describe(Piece);
  }
  return true;
}

Lifter::Outcome Lifter::threadPrimitive(StringRef Name, const CallExpr &E) {
  if (Name == "for_gpu")
    return B.value(OpKind::ForGpu, {}, Scalar::Bool);
  if (Name == "within") {
    checkIndices(E);
    return nullptr;
  }
  if (Name == "launch") {
    launch(E);
    return nullptr;
  }
  if (!Threads)
    decline(Name == "atomic_extreme" ? Cause::Atomic : Cause::OutsideLaunch,
            "this call");
  if (Name == "shared" || Name == "scratch" || Name == "dynamic_shared")
    return sharedMemory(Name, E);
  if (Name == "warp_is_surely_whole") {
    Value *Lanes = B.value(OpKind::Vote, Code->boolean(true), Scalar::U32);
    Lanes->definition()->Attrs.Exact = true;
    return convert(Lanes, Scalar::Bool);
  }
  if (Name == "multiply") {
    multiplyFragments(E);
    return nullptr;
  }
  if (Name == "atomic_extreme") {
    Value *Place = evaluate(E.getArg(0));
    ir::Op *Access =
        atomicAccess(Place, E.getType(), evaluate(E.getArg(1)), nullptr);
    Access->Attrs.Combiners = {{ir::Combiner::Kind(firstTemplateArgument(E))}};
    return Access->result();
  }
  if (Name == "sync" || Name == "sync_warp") {
    B.create(OpKind::Sync, {})->Attrs.Role =
        Name == "sync" ? ir::Role::Blocks : ir::Role::Warps;
    return nullptr;
  }

  const std::optional<OpKind> Kind = ir::opKindNamed(Name);
  if (Kind != OpKind::Vote && Kind != OpKind::Exchange && Kind != OpKind::Tally)
    return std::nullopt;
  ir::Values Operands;
  for (const Expr *Argument : llvm::drop_begin(E.arguments()))
    Operands.push_back(evaluate(Argument));
  if (Operands.front()->type() == Scalar::LongDouble)
    decline(Cause::UnsupportedType, "'long double' in a warp");
  ir::Op *Made = B.create(*Kind, Operands, irType(E.getType()));
  if (Kind == OpKind::Exchange)
    Made->Attrs.Integers = {firstTemplateArgument(E)};
  if (Kind == OpKind::Tally)
    Made->Attrs.Combiners = {{ir::Combiner::Kind(firstTemplateArgument(E))}};
  return Made->result();
}

} // namespace cuke::plugin
