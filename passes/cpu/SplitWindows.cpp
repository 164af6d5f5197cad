#include "passes/cpu/SplitWindows.h"

#include "passes/analysis/IndexForms.h"
#include "passes/loops/Code.h"
#include "passes/loops/Dependences.h"
#include "passes/raise/Materialize.h"
#include "passes/requests/Requests.h"
#include "llvm/ADT/SetVector.h"

namespace cuke::passes {
namespace {

/// A `min` or `max` of a value that moves with the loop's index and one that
/// does not.
struct WindowEdge {
  const Op *Clamp;
  unsigned Moving;
  /// The index at which the two are equal.
  Polynomial Crossing;

  bool movesAfterCrossing() const { return Clamp->is(OpKind::Max); }
};

class WindowSplitter {
public:
  WindowSplitter(Function &F, Op &Loop)
      : F(F), Loop(Loop), Index(Table.leaf(indexOf(Loop))) {}
  void run();

private:
  void addEdge(const Op &Clamp);
  bool levelWindows(Op &Copy);
  std::optional<std::pair<Int, Int>> buildInterior(Code &C, bool Slides,
                                                   Value *IsNeeded);

  Function &F;
  Op &Loop;
  Atoms Table;
  Polynomial Index;
  std::vector<WindowEdge> Edges;
};

void WindowSplitter::addEdge(const Op &Clamp) {
  IndexForms Forms(Table);
  for (const unsigned Moving : {0, 1}) {
    const Polynomial Offset = Forms.exact(Clamp.operand(Moving)) - Index;
    const Polynomial Crossing = Forms.exact(Clamp.operand(1 - Moving)) - Offset;
    if (Crossing.isValid() && !Table.varies(Offset, Loop) &&
        !Table.varies(Crossing, Loop))
      Edges.push_back({&Clamp, Moving, Crossing});
  }
}

/// Rewrites the lengths and indices in \p Copy, whose clamps are gone. False
/// if some length still varies. If one overflows, the copy does not run.
bool WindowSplitter::levelWindows(Op &Copy) {
  Atoms Own;
  IndexForms Forms(Own);
  for (Op *Inner : collect(Copy.block(), std::mem_fn(&Op::isLoop))) {
    if (!Inner->isCounted())
      return false;
    Value *Count = Inner->operand(0);
    if (!Copy.defines(Count))
      continue;
    const Op *Extent = definedBy(Count, OpKind::Extent);
    const Polynomial Length =
        Extent && Extent->operand(2)->asInteger() == 1
            ? Forms.exact(Extent->operand(1)) - Forms.exact(Extent->operand(0))
            : Forms.exact(Count);
    if (!Length.isValid() || Own.varies(Length, Copy))
      return false;
    Builder B(F, &Copy);
    Materializer Evaluate(Own, B, /*Checked=*/true);
    Value *Built = Evaluate.build(Length);
    Copy.setOperand(0,
                    B.select(Evaluate.noOverflow(), Copy.operand(0), B.i64(0)));
    Count->replaceAllUsesWith(Extent ? B.binary(OpKind::Max, Built, B.i64(0))
                                     : Built);
  }
  // A sum of ints that is widened afterwards would not grow evenly in lanes.
  for (Op *Cast : collect(Copy, OpKind::Cast))
    if (Value *Widened = Cast->result();
        Widened->type() == Scalar::I64 && keepsValue(*Cast))
      if (const Polynomial Form = Forms.exact(Cast->operand(0)); Form.isValid())
        Widened->replaceAllUsesWith(
            Materializer(Own, Builder(F, Cast), /*Checked=*/false).build(Form));
  return true;
}

/// Builds the iterations in which every edge slides, or none does, and gives
/// the first and their number.
std::optional<std::pair<Int, Int>>
WindowSplitter::buildInterior(Code &C, bool Slides, Value *IsNeeded) {
  Int First = C(0), End = most(C(Loop.operand(0)), 0);
  const Int Count = End;
  Materializer Evaluate(Table, C.B, /*Checked=*/true);
  for (const WindowEdge &Edge : Edges) {
    const Int At = C(Evaluate.build(Edge.Crossing));
    if (Edge.movesAfterCrossing() == Slides)
      First = clamp(At, First, Count);
    else
      End = clamp(At, -1, End - 1) + 1;
  }
  const Int Length =
      C.select(C(IsNeeded) & Evaluate.noOverflow(), most(End - First, 0), 0);
  ValueMap Map;
  Op *Copy = C.loop(Code::Raised, Length, [&](Int At) {
    Map.set(indexOf(Loop), First + At);
    C.B.cloneBody(Loop.block(), Map);
  });
  Copy->Loc = Loop.Loc;
  for (const WindowEdge &Edge : Edges) {
    Op *Clamp = Map[Edge.Clamp->result()]->definition();
    Clamp->replaceWith(Clamp->operand(Slides ? Edge.Moving : 1 - Edge.Moving));
  }
  if (levelWindows(*Copy))
    return {{First, C(Copy->operand(0))}};
  Copy->erase();
  return std::nullopt;
}

void WindowSplitter::run() {
  llvm::SetVector<const Op *> Clamps;
  for (const Op *Inner : collect(Loop.block(), std::mem_fn(&Op::isCounted)))
    for (const Op *O : sliceOf(Inner->operand(0), Loop))
      if (O->is(OpKind::Min) || O->is(OpKind::Max))
        Clamps.insert(O);
  for (const Op *Clamp : Clamps)
    addEdge(*Clamp);
  if (Edges.empty())
    return;

  // The range of a shifted index no longer shows this.
  for (Op *Cast : collect(Loop, OpKind::Cast))
    Cast->Attrs.Exact |= keepsValue(*Cast);

  // In a convolution, a window that ends at the index itself may run over the
  // long operand and slide, or over the short one and stay.
  const bool MayStay = llvm::all_of(Edges, [&](const WindowEdge &Edge) {
    const auto Lead =
        (IndexForms(Table).exact(Edge.Clamp->operand(Edge.Moving)) - Index)
            .asConstant();
    return Edge.movesAfterCrossing() || Lead == 0 || Lead == 1;
  });
  Code C(Builder(F, &Loop));
  auto Interior = buildInterior(C, /*Slides=*/true, F.boolean(true));
  Value *NoneYet = Interior ? equal(Interior->second, 0).V : F.boolean(true);
  if (const auto Other =
          MayStay ? buildInterior(C, /*Slides=*/false, NoneYet) : std::nullopt)
    Interior =
        !Interior
            ? *Other
            : std::pair(C.select(C(NoneYet), Other->first, Interior->first),
                        Interior->second + Other->second);
  if (!Interior)
    return;
  const Int First = Interior->first, Length = Interior->second;
  C.loop(Code::Raised, C(Loop.operand(0)) - Length, [&](Int At) {
     ValueMap Map;
     Map.set(indexOf(Loop), C.select(At < First, At, At + Length));
     C.B.cloneBody(Loop.block(), Map);
   })->Loc = Loop.Loc;
  Loop.erase();
}

bool maySplit(const Function &F, const Op &Loop) {
  const auto IsNamed = [&](const Op &O) {
    return O.isLoop() && isMentioned(F, O);
  };
  return Loop.is(OpKind::Generate) && Loop.Attrs == Attributes{} &&
         containsLoop(Loop.block()) && !holds(Loop.block(), OpKind::Generate) &&
         (!holds(Loop, IsNamed) || requestOn(F, Loop, RequestKind::Vectorize));
}

} // namespace

void splitWindows(Function &F) {
  for (Op *Loop :
       collect(F.body(), [&](const Op &O) { return maySplit(F, O); }))
    WindowSplitter(F, *Loop).run();
}

} // namespace cuke::passes
