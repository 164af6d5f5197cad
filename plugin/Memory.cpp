/// Addresses, what is known about them, and the loads and stores of scalars.
#include "plugin/ClangVersions.h"
#include "plugin/Lifter.h"

using namespace clang;

namespace cuke::plugin {
namespace {

bool isMarkedMayAlias(QualType T) {
  if (const TagDecl *Tag = T->getAsTagDecl();
      Tag && Tag->hasAttr<MayAliasAttr>())
    return true;
  for (const auto *Alias = T->getAs<TypedefType>(); Alias;
       Alias = Alias->desugar()->getAs<TypedefType>())
    if (Alias->getDecl()->hasAttr<MayAliasAttr>())
      return true;
  return false;
}

/// The bits that a bit-field takes, counted from its first byte.
struct BitRange {
  unsigned Shift, Width;

  BitRange(const ASTContext &Context, const FieldDecl &Field)
      : Shift(Context.getFieldOffset(&Field) % 8), Width(bitWidthOf(Field)) {}
  unsigned bytes() const { return (Shift + Width + 7) / 8; }
};

} // namespace

Value *Lifter::allocate(ir::Builder Where, QualType T, StringRef Name) {
  Value *Address = Where.allocate(std::max<uint64_t>(sizeOf(T), 1), Name);
  Origins[Address] = {.Name = Name.str(), .Local = Address};
  return Address;
}

Value *Lifter::temporary(QualType T) {
  return allocate(atFront(*TemporaryHome), T);
}

Value *Lifter::offset(Value *Address, int64_t Bytes) {
  Value *Moved = B.offset(Address, B.i64(Bytes));
  const Origin &Base = Origins[Address];
  Origins[Moved] = {Base.Name, Base.MayAlias, Base.Local, Base.Offset + Bytes};
  return Moved;
}

Value *Lifter::punned(Value *Address) {
  Value *Same = offset(Address, 0);
  Origins[Same].MayAlias = true;
  return Same;
}

void Lifter::inheritOrigin(Value *To, Value *From) {
  Origin &Heir = Origins[To];
  const Origin &Source = Origins[From];
  Heir.MayAlias |= Source.MayAlias;
  if (!Source.Name.empty())
    Heir.Name = Source.Name;
}

Value *Lifter::partAddress(Value *Object, const Part &Piece) {
  Value *Address = offset(Object, static_cast<int64_t>(Piece.Offset));
  Origin &Known = Origins[Address];
  Known.MayAlias |= Piece.Raw;
  const FieldDecl *Field = Piece.Field;
  if (!Field)
    return Address;
  Known.MayAlias |= overlaysMembers(*Field->getParent()) ||
                    Field->getParent()->hasAttr<MayAliasAttr>();
  Known.TensorField =
      Piece.Type->isPointerType() && isTensor(declaredType(Field->getParent()));
  if (Field->getIdentifier() && !isLibrary(*Field))
    Known.Name += (Known.Name.empty() ? "" : ".") + Field->getName().str();
  return Address;
}

Value *Lifter::fieldAddress(Value *Object, const FieldDecl &Field) {
  Value *Address = partAddress(
      Object, {Context.getFieldOffset(&Field) / 8, Field.getType(), &Field});
  if (Field.isBitField()) {
    if (BitRange(Context, Field).bytes() >
            irType(Field.getType()).bytes() + 1 ||
        BitRange(Context, Field).bytes() > 8)
      decline(Cause::Unsupported, "a bit-field this wide");
    Origins[Address].BitField = &Field;
  }
  noteBufferField(Address, Object, Field);
  return Address;
}

Value *Lifter::fieldPlace(Value *Object, const FieldDecl &Field) {
  Value *Address = fieldAddress(Object, Field);
  return Field.getType()->isReferenceType() ? load(Address, Field.getType())
                                            : Address;
}

void Lifter::describeAccess(ir::Op &Access, Value *Address, QualType T) {
  const Origin &Known = Origins[Address];
  if (T.isVolatileQualified())
    decline(Cause::Volatile,
            Known.Name.empty() ? "this memory" : "'" + Known.Name + "'");
  Access.Attrs.Text = Known.Name;
  Access.Attrs.Tensor = Known.TensorField;
  Access.Attrs.MayAlias =
      Known.MayAlias || !Settings.StrictAliasing || isMarkedMayAlias(T);
}

Value *Lifter::load(Value *Address, QualType T) {
  const Origin &Known = Origins[Address];
  if (Known.BitField)
    return loadBitField(Address, T);
  const Slot Last = Slots.lookup({Known.Local, Known.Offset});
  // References never change, and `recordPointer` sees that callees do not.
  if ((T->isReferenceType() || refersToFunction(T)) && Last.OnlyStore &&
      !Known.MayAlias && dominatesHere(Last.OnlyStore))
    return Last.Pointer;

  Value *V = B.load(irType(T), Address);
  describeAccess(*V->definition(), Address, T);
  if (!V->type().isPointer())
    return V;
  if (Known.BufferField)
    V = withExtent(V, Address);
  Origins[V] = {.Name = Known.Name};
  if (Last.Pointer)
    inheritOrigin(V, Last.Pointer);
  return V;
}

void Lifter::store(Value *V, Value *Address, QualType T) {
  if (Origins[Address].BitField)
    return storeBitField(V, Address, T);
  if (irType(T).isPointer())
    recordPointer(V, Address, T);
  describeAccess(*B.store(V, Address), Address, T);
}

void Lifter::recordPointer(Value *Pointer, Value *Address, QualType T) {
  const Origin &Known = Origins[Address];
  const std::pair Place(Known.Local, Known.Offset);
  const Slot Last = Slots.lookup(Place);
  // A call through this pointer may have been inlined already.
  if (refersToFunction(T) &&
      (!Known.Local || (Last.Pointer && Last.Pointer != Pointer)))
    decline(Cause::Unsupported, "changing a pointer to a function");
  if (!Known.Local)
    return;
  if (Last.Pointer && Origins[Last.Pointer].MayAlias)
    Pointer = Last.Pointer;
  Slots[Place] = {Pointer, Last.Pointer ? nullptr : &B.block()};
}

/// Bit-fields go a byte at a time, so that no neighbour is touched.
Value *Lifter::loadBitField(Value *Address, QualType T) {
  const BitRange Bits(Context, *Origins[Address].BitField);
  const QualType Byte =
      Context.getCVRQualifiedType(Context.UnsignedCharTy, T.getCVRQualifiers());
  Value *Word = Code->integer(Scalar::U64, 0);
  for (int64_t Index = 0; Index < Bits.bytes(); ++Index) {
    Value *Piece = convert(load(offset(Address, Index), Byte), Scalar::U64);
    Word = B.either(Word, arithmetic(BO_Shl, Piece, B.i64(8 * Index)));
  }
  const ir::Type Ty = irType(T);
  Word = arithmetic(BO_Shl, Word, B.i64(64 - Bits.Shift - Bits.Width));
  Word = convert(Word, ir::Type::integer(64, Ty.isSigned()));
  return convert(arithmetic(BO_Shr, Word, B.i64(64 - Bits.Width)), Ty);
}

void Lifter::storeBitField(Value *V, Value *Address, QualType T) {
  const BitRange Bits(Context, *Origins[Address].BitField);
  const QualType Byte =
      Context.getCVRQualifiedType(Context.UnsignedCharTy, T.getCVRQualifiers());
  const uint64_t Mask = llvm::maskTrailingOnes<uint64_t>(Bits.Width)
                        << Bits.Shift;
  Value *Word = arithmetic(BO_Shl, convert(V, Scalar::U64), B.i64(Bits.Shift));
  for (int64_t Index = 0; Index < Bits.bytes(); ++Index) {
    const auto Own = static_cast<int64_t>(Mask >> (8 * Index));
    Value *Place = offset(Address, Index);
    Value *Kept = arithmetic(BO_And, load(Place, Byte), B.i64(~Own));
    Value *New =
        convert(arithmetic(BO_Shr, Word, B.i64(8 * Index)), Scalar::U8);
    store(B.either(Kept, arithmetic(BO_And, New, B.i64(Own))), Place, Byte);
  }
}

} // namespace cuke::plugin
