#include "passes/gpu/IndexArrays.h"

#include "passes/analysis/Alias.h"
#include "passes/analysis/IndexForms.h"
#include "passes/raise/Materialize.h"
#include "passes/simplify/Simplify.h"

namespace cuke::passes {
namespace {

class Indexer {
public:
  Indexer(Function &F, Op &Launch) : F(F), Launch(Launch) {}
  void rewrite(Op &Access);

private:
  Value *arrayFor(Value *Base, const Op &Access);
  Value *fromHost(const Polynomial &P, llvm::StringRef Role);
  Value *buildSum(Builder &B, const Polynomial &P);

  Function &F;
  Op &Launch;
  Atoms Table;
  llvm::DenseMap<const Value *, Value *> Arrays;
  std::vector<std::pair<Polynomial, Value *>> OnHost;
};

/// The address of an access that runs cannot overflow.
Value *exactly(Builder &B, OpKind Kind, Value *Left, Value *Right) {
  Value *Result = B.binary(Kind, Left, Right);
  Result->definition()->Attrs.Exact = true;
  return Result;
}

Value *Indexer::arrayFor(Value *Base, const Op &Access) {
  if (Launch.defines(Base))
    return Base;
  Value *&Array = Arrays[Base];
  if (!Array) {
    Launch.addOperand(Base);
    Array = Launch.block().addArgument(Scalar::Ptr, Access.Attrs.Text.empty()
                                                        ? Base->Name
                                                        : Access.Attrs.Text);
  }
  return Array;
}

Value *Indexer::fromHost(const Polynomial &P, llvm::StringRef Role) {
  for (const auto &[Known, Built] : OnHost)
    if (Known == P)
      return Built;
  Value *Built =
      Materializer(Table, Builder(F, &Launch), /*Checked=*/false).build(P);
  if (Built->Name.empty() && !Built->isConstant()) {
    const Atom First = P.atoms().front();
    const llvm::StringRef Own = Table[First].Source->Name;
    Built->Name = P == Polynomial::of(First) && !Own.empty() ? Own : Role;
  }
  return OnHost.emplace_back(P, Built).second;
}

/// A term for each product of the kernel's own values, outermost first.
Value *Indexer::buildSum(Builder &B, const Polynomial &P) {
  const auto DepthOf = [&](const Monomial &Product) {
    unsigned Depth = Product.empty() ? ~0U : 0;
    for (const Atom A : Product)
      Depth = std::max(Depth, Table.depthOf(A));
    return Depth;
  };
  std::map<std::pair<unsigned, Monomial>, Polynomial> Factors;
  for (const auto &[Product, Coefficient] : P.terms()) {
    Monomial Own, Fixed;
    for (const Atom A : Product)
      (Table.varies(A, Launch) ? Own : Fixed).push_back(A);
    Polynomial &Factor = Factors[{DepthOf(Own), Own}];
    if (!Product.empty())
      Factor = Factor + Polynomial::term(Fixed, Coefficient);
  }

  Value *Sum = nullptr;
  const auto Add = [&](Value *Term, int64_t Times) {
    const bool Subtracts = Sum && Times < 0 && Times != INT64_MIN;
    if (Value *Scale = B.i64(Subtracts ? -Times : Times); Scale != B.i64(1))
      Term = Term ? exactly(B, OpKind::Mul, Scale, Term) : Scale;
    else if (!Term)
      Term = Scale;
    Sum = Sum ? exactly(B, Subtracts ? OpKind::Sub : OpKind::Add, Sum, Term)
              : Term;
  };
  for (const auto &[Key, Factor] : Factors) {
    if (Factor == 0)
      continue;
    Value *Term = nullptr;
    const auto Times = [&](Value *V) {
      Term = Term ? exactly(B, OpKind::Mul, Term, V) : V;
    };
    for (const Atom A : Key.second)
      Times(B.cast(Table[A].Source, Scalar::I64));
    const Polynomial Primitive = Factor.primitive();
    if (Primitive != 1)
      Times(fromHost(Primitive, Term ? "stride" : "start"));
    Add(Term, Factor.divide(Primitive).first.constantTerm());
  }
  if (!Sum || P.constantTerm() != 0)
    Add(nullptr, P.constantTerm());
  return Sum;
}

void Indexer::rewrite(Op &Access) {
  Builder B(F, &Access);
  Value *Address = addressOf(Access), *Base = baseOf(Address);
  IndexForms Forms(Table);
  // The user's 32 bits take half the registers.
  Forms.KeepsNarrowArithmetic = Launch.Attrs.Role == Role::Given;
  const Polynomial Offset = Forms.offsetOf(Address);
  const int64_t Size = accessedType(Access).bytes();
  Value *Bytes = nullptr;
  if (!Offset.isValid())
    Bytes = buildOffsetFromBase(B, Address);
  else if (Access.Attrs.MayAlias || Offset.content() % Size != 0)
    Bytes = buildSum(B, Offset);
  else
    Bytes = exactly(B, OpKind::Mul, buildSum(B, Offset.divide(Size).first),
                    B.i64(Size));
  Access.setOperand(addressIndex(Access),
                    B.offset(arrayFor(Base, Access), Bytes));
}

} // namespace

void indexArrays(Function &F) {
  for (Op *Launch : collect(F.body(), OpKind::Launch)) {
    Indexer Rewriter(F, *Launch);
    for (Op *Access : collect(*Launch, isAccessOrUpdate))
      Rewriter.rewrite(*Access);
  }
  dropRepeats(F);
}

} // namespace cuke::passes
