/// Decides, once all of a run is lifted, how each thing from outside reaches it
/// and what it gives back.
#include "plugin/Lifter.h"

#include "plugin/PointsTo.h"

using namespace clang;

namespace cuke::plugin {
namespace {

constexpr unsigned MaxScalarsByValue = 16;

/// A name for \p D that is valid at the end of the file; empty if none is.
std::string globalName(const NamedDecl &D) {
  if (!D.getIdentifier() || D.isLocalExternDecl() ||
      D.getAccess() == AS_private || D.getAccess() == AS_protected ||
      isa<ClassTemplateSpecializationDecl, VarTemplateSpecializationDecl>(D))
    return "";
  const DeclContext *Scope = D.getDeclContext()->getRedeclContext();
  auto IsUnnamed = [](const DeclContext *Inner) {
    const auto *Namespace = dyn_cast<NamespaceDecl>(Inner);
    return Namespace && Namespace->isAnonymousNamespace();
  };
  while (IsUnnamed(Scope)) {
    Scope = Scope->getParent()->getRedeclContext();
    auto HasRival = [&](const DeclContext *Other) {
      return !IsUnnamed(Other) && !Other->lookup(D.getDeclName()).empty();
    };
    if (HasRival(Scope) ||
        llvm::any_of(Scope->using_directives(), [&](auto *Directive) {
          return HasRival(Directive->getNominatedNamespace());
        }))
      return "";
  }
  if (Scope->isTranslationUnit())
    return "::" + D.getName().str();
  if (Scope->isFunctionOrMethod())
    return "";
  const std::string Outer = globalName(*cast<NamedDecl>(Scope));
  return Outer.empty() ? "" : Outer + "::" + D.getName().str();
}

bool isBorrowingOrVector(QualType T) {
  const CXXRecordDecl *Record = T->getAsCXXRecordDecl();
  return isStandardVector(T) || (Record && isOfCukeHeaders(*Record)) ||
         asStandard(Record, "span") || asStandard(Record, "basic_string_view");
}

} // namespace

void Lifter::finish() {
  Code->body().walk([&](ir::Op &Op) {
    for (ir::Block &Inner : Op.blocks())
      if (Inner.empty() || !Inner.yield().is(OpKind::Yield))
        ir::Builder(*Code, Inner, Op.Loc).yield();
  });
  ir::Values Shared;
  for (const StandIn &Outer : StandIns)
    if (Outer.How != StandIn::Constant)
      Shared.push_back(Outer.Address);
  if (frame().ResultAddress)
    Shared.push_back(frame().ResultAddress);
  const PointsTo Pointers(*Code, Shared,
                          llvm::to_vector(llvm::make_first_range(Held)));
  checkVectorsStayLocal(Pointers);
  checkNoTensorIsHeld(Pointers);

  for (const StandIn &Outer : StandIns) {
    UserNode = Outer.FirstUse;
    const ValueDecl *D = Outer.Declaration;
    if (Outer.Address->users().empty())
      Outer.Address->definition()->erase();
    else if (Outer.How == StandIn::Captured)
      passCapture(Outer, Pointers);
    else if (Outer.How == StandIn::Global)
      passGlobal(Outer);
    else if (Pointers.escapes(Outer.Address) ||
             Pointers.isCompared(Outer.Address)) {
      if (!isa_and_nonnull<VarDecl>(D) ||
          !Outer.Address->definition()->is(OpKind::Table))
        decline(Cause::AddressKept, D ? quoted(*D) : "this string");
      passGlobal(Outer);
    }
  }
  yieldReturnValue();
  B.yield(Results);
}

QualType Lifter::typeOf(const StandIn &Outer) const {
  return Outer.Declaration
             ? Outer.Declaration->getType().getNonReferenceType()
             : cast<CXXMethodDecl>(Kernel).getFunctionObjectParameterType();
}

unsigned Lifter::captureIndex(const ValueDecl *D) {
  Result.Captures.push_back(D ? D->getName().str() : "*this");
  return Result.Captures.size() - 1;
}

/// Whether the code outside the run keeps no pointer to \p Variable.
bool Lifter::isPrivate(const VarDecl &Variable) {
  if (KernelUses.fateOutside(&Variable, RunSpan) != Fate::Dropped)
    return false;
  const QualType T = Context.getBaseElementType(Variable.getType());
  if (!T->isRecordType() || isBorrowingOrVector(T))
    return true;
  // A constructor may leave its `this` anywhere, and so may a member's.
  auto MayKeepThis = [&](QualType Inner) {
    const CXXRecordDecl *Class = Inner->getAsCXXRecordDecl();
    return Class && llvm::any_of(Class->decls(), [&](const Decl *Member) {
             auto Keeps = [&](const FunctionDecl *Function) {
               return isa<CXXConstructorDecl>(Function) && Function->isUsed() &&
                      Settings.AllUses.fateIn(*Function, std::nullopt) !=
                          Fate::Dropped;
             };
             if (const auto *Template = dyn_cast<FunctionTemplateDecl>(Member))
               return llvm::any_of(Template->specializations(), Keeps);
             if (const auto *Field = dyn_cast<FieldDecl>(Member))
               return Class->isAggregate() &&
                      anyWithin(
                          Field->getInClassInitializer(),
                          [](const Stmt &S) { return isa<CXXThisExpr>(S); });
             const auto *Function = dyn_cast<FunctionDecl>(Member);
             return Function && Keeps(Function);
           });
  };
  return !containsType(Context, T, MayKeepThis, isBorrowingOrVector);
}

void Lifter::passCapture(const StandIn &Outer, const PointsTo &Pointers) {
  const auto *Variable = dyn_cast_or_null<VarDecl>(Outer.Declaration);
  const QualType T = typeOf(Outer);
  const bool IsOwnLocal = Variable && Variable->hasLocalStorage() &&
                          KernelUses.declares(Variable) &&
                          !Variable->getType()->isReferenceType() &&
                          !Pointers.escapes(Outer.Address);
  const bool Private = IsOwnLocal && isPrivate(*Variable);
  const bool Unchanging = IsOwnLocal && T->isScalarType() &&
                          T.isConstQualified() &&
                          !Pointers.isCompared(Outer.Address);
  if ((Private || Unchanging) && !T->isArrayType() && !T.isDestructedType())
    if (const std::optional<Parts> Scalars =
            scalarsOf(Context, T, MaxScalarsByValue))
      return passByValue(Outer, *Scalars, Pointers.isWritten(Outer.Address));
  passAddress(Outer, {Input::Address, captureIndex(Outer.Declaration)},
              Private);
}

void Lifter::passByValue(const StandIn &Outer, const Parts &Scalars,
                         bool Written) {
  const ValueDecl *Variable = Outer.Declaration;
  const QualType T = Variable->getType();
  ir::Op *Alloca = Outer.Address->definition();
  Alloca->Attrs.Size = sizeOf(T);
  if (Scalars.empty())
    return;
  const unsigned Capture = captureIndex(Variable);
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  const bool MayChange =
      !T.isConstQualified() || (Class && Class->hasMutableFields());
  const bool IsOutput =
      Written && MayChange && KernelUses.isLiveAfter(Variable, RunSpan);
  ir::PointerFacts Facts;
  Facts.NoAlias = isa<ParmVarDecl>(Variable) && T.isRestrictQualified() &&
                  !IsOutput &&
                  KernelUses.isOnlyDereferencedOutside(Variable, RunSpan);
  ir::Builder Entry(*Code, Alloca->next());
  for (const Part &Piece : Scalars) {
    std::string Name = Variable->getName().str();
    if (Piece.Field && Piece.Field->getIdentifier() && !isLibrary(*Piece.Field))
      Name += "." + Piece.Field->getName().str();
    const ir::Type Ty = irType(Piece.Type);
    auto Place = [&](ir::Builder &Where) {
      return Piece.Offset == 0
                 ? Outer.Address
                 : Where.offset(Outer.Address, B.i64(int64_t(Piece.Offset)));
    };
    Entry.store(Code->addParameter(Ty, Name, Facts), Place(Entry));
    Result.Lifted.Inputs.push_back({Input::Value, Capture, Piece.Offset});
    if (!IsOutput)
      continue;
    Results.push_back(B.load(Ty, Place(B)));
    Result.Lifted.Outputs.push_back({Output::Variable, Capture, Piece.Offset});
  }
}

void Lifter::passGlobal(const StandIn &Outer) {
  const ValueDecl &D = *Outer.Declaration;
  if (std::string Name = globalName(D); !Name.empty())
    return passAddress(Outer, {Input::Global, 0, 0, std::move(Name)}, false);
  if (!Outer.NamedInKernel || !D.getIdentifier() || D.isLocalExternDecl() ||
      isa<VarTemplateSpecializationDecl>(D) ||
      KernelUses.isDeclaredIn(&D, RunSpan))
    decline(Cause::Unnameable, quoted(D), &D);
  passAddress(Outer, {Input::Address, captureIndex(&D)}, false);
}

void Lifter::passAddress(const StandIn &Outer, Input Source, bool NoAlias) {
  const QualType T = typeOf(Outer);
  if (T->isFunctionType())
    decline(Cause::IndirectCall, quoted(*Outer.Declaration));
  ir::PointerFacts Facts;
  if (!T->isIncompleteType()) {
    const auto *Variable = dyn_cast_or_null<VarDecl>(Outer.Declaration);
    Facts.Variable = Variable && !Variable->getType()->isReferenceType() &&
                     !Variable->hasAttr<AliasAttr>();
    // A base class may lend its tail padding to other members.
    Facts.Dereferenceable =
        Facts.Variable
            ? sizeOf(T)
            : Context.getTypeInfoDataSizeInChars(T).Width.getQuantity();
  }
  // The runtime follows a tensor's pointer, so that must not be read in vain.
  if (containsType(Context, T, [&](QualType Inner) {
        return Inner->isUnionType() && containsType(Context, Inner, isTensor);
      }))
    Facts.Dereferenceable = 0;
  Facts.Record = T->isRecordType();
  Facts.NoAlias = NoAlias;
  Outer.Address->definition()->replaceWith(
      Code->addParameter(Scalar::Ptr, Outer.Address->Name, Facts));
  Result.Lifted.Inputs.push_back(std::move(Source));
}

void Lifter::yieldReturnValue() {
  if (Result.Returns == Region::Sometimes) {
    Results.push_back(B.load(Scalar::Bool, frame().Return.Flag));
    Result.Lifted.Outputs.push_back({Output::Returned});
  }
  Value *Returned = frame().ResultAddress;
  if (!Returned)
    return;
  const Parts Scalars = *scalarsOf(Context, Kernel.getReturnType(), UINT_MAX);
  for (const Part &Piece : Scalars) {
    Results.push_back(B.load(irType(Piece.Type), partAddress(Returned, Piece)));
    Result.Lifted.Outputs.push_back({Output::ReturnValue, 0, Piece.Offset});
  }
}

} // namespace cuke::plugin
