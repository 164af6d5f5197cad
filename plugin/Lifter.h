/// An abstract interpreter of Clang's AST that writes down, as IR, what a run
/// of statements does. It inlines every call and keeps every variable in
/// memory: the passes clean up. Each group of members has a source file.
#ifndef CUKE_PLUGIN_LIFTER_H
#define CUKE_PLUGIN_LIFTER_H

#include "ir/Builder.h"
#include "plugin/Layout.h"
#include "plugin/Limits.h"
#include "plugin/Run.h"
#include "plugin/Syntax.h"
#include <deque>
#include <unordered_map>

namespace cuke::plugin {

using clang::Expr;
using clang::QualType;
using clang::Stmt;
using ir::OpKind;
using ir::Scalar;
using ir::Value;

class PointsTo;

/// A declaration's name in quotes, for a message.
std::string quoted(const clang::NamedDecl &D);
bool isLaunch(const clang::FunctionDecl &Function);
/// The integer that is the first template argument of what \p Call calls.
int64_t firstTemplateArgument(const clang::CallExpr &Call);

class Lifter {
public:
  Lifter(const Setting &Settings, const clang::FunctionDecl &Kernel,
         llvm::ArrayRef<const Stmt *> Run);
  /// Throws an `Obstacle` if the run cannot be lifted.
  LiftedRun lift();

private:
  using Action = llvm::function_ref<void()>;
  using Computation = llvm::function_ref<Value *()>;
  using Arguments = llvm::ArrayRef<const Expr *>;

  /// Where a `break`, `continue`, `return` or `goto` leads.
  struct Target {
    /// The block in which control arrives, and which holds the flag.
    ir::Block *Home = nullptr;
    /// The sizes of `Cleanups` and `Jumps` when the target came into being.
    size_t FirstCleanup = 0, FirstJump = 0;
    /// The address of a bool that says whether the jump was taken.
    Value *Flag = nullptr;
  };

  /// One inlined call, or else the kernel.
  struct Frame {
    const clang::FunctionDecl *Function = nullptr;
    /// Whether the user did not write it. Such code takes the location and the
    /// names of its caller.
    bool InLibrary = false;
    bool InTensorLibrary = false;
    const Stmt *CallSite = nullptr;
    /// In a lambda, `This` is null unless the closure holds a copy of `*this`.
    Value *This = nullptr, *Closure = nullptr;
    llvm::ArrayRef<Value *> Parameters;
    llvm::DenseMap<const clang::ValueDecl *, Value *> Variables;
    llvm::DenseMap<const clang::LabelDecl *, Target *> Labels;
    Target Return;
    /// The value returned, if known directly; otherwise where it is stored.
    Value *Result = nullptr, *ResultAddress = nullptr;
  };

  /// What is known about an address.
  struct Origin {
    /// What the user calls the memory.
    std::string Name;
    bool MayAlias = false;
    /// The alloca that it lies `Offset` bytes into, if that is known.
    Value *Local = nullptr;
    int64_t Offset = 0;
    const clang::FieldDecl *BitField = nullptr;
    /// Set where it is a container's pointer to its elements: that field, and
    /// the address of the object that has it.
    const clang::FieldDecl *BufferField = nullptr;
    Value *BufferOwner = nullptr;
    const clang::FunctionDecl *Function = nullptr;
    /// Whether it is a tensor's pointer to its elements.
    bool TensorField = false;
  };

  /// The last pointer stored at one place in an alloca.
  struct Slot {
    Value *Pointer = nullptr;
    /// The block of the store, if there has been only one.
    ir::Block *OnlyStore = nullptr;
  };

  /// An alloca or table that stands for something from outside the run, until
  /// `finish` decides how that is passed.
  struct StandIn {
    enum Kind : uint8_t { Captured, Global, Constant };
    Kind How = Captured;
    /// Null for `*this` and for literals.
    const clang::ValueDecl *Declaration = nullptr;
    Value *Address = nullptr;
    const Stmt *FirstUse = nullptr;
    /// Whether the kernel's own text uses the plain name.
    bool NamedInKernel = false;
  };

  /// An object to destroy, and the code that made it.
  struct Cleanup {
    Value *Address;
    QualType Type;
    const Stmt *Source;
  };

  struct CallSite {
    clang::SourceLocation Where;
    const clang::FunctionDecl *Within = nullptr;
  };

  struct SharedArray {
    /// Empty for those that take nothing from the limit on fixed arrays.
    CallSite Site;
    QualType Type;
    Value *Memory;
  };

  struct Complex {
    /// `Im` is null for a real operand.
    Value *Re, *Im;
  };

  /// While it lives, operations and obstacles are placed at one node.
  class At {
  public:
    At(Lifter &L, const Stmt *Node);
    ~At();
    At(const At &) = delete;
    At &operator=(const At &) = delete;

  private:
    Lifter &L;
    const Stmt *SavedNode;
    ir::Location SavedLoc;
  };

  // LoopNames.cpp
  /// Names the loop that starts here. \p Written is null if cuke made it up.
  void nameLoop(const Stmt *Written);

  // Lifter.cpp: places in the source, obstacles, and shorthands.
  /// \p Declared gets a note.
  [[noreturn]] void decline(Cause Why, std::string Subject,
                            const clang::NamedDecl *Declared = nullptr);
  Frame &frame() { return Frames.back(); }
  bool losesLoop() const {
    return LoopDepth > 0 || MetLoop || MetTensorOperator;
  }
  bool isLibrary(const clang::Decl &D) const;
  ir::Type irType(QualType T);
  uint64_t sizeOf(QualType T);
  ir::Builder atFront(ir::Block &Block);
  bool dominatesHere(const ir::Block *Block) const;

  // ControlFlow.cpp. The block being filled runs exactly when control reaches
  // this point, so it may lie deeper than the C++ statement does.
  Target openTarget();
  void jump(Target &To);
  void arrive(Target &Here);
  void resume(ir::Block &Home, size_t FirstJump);
  Value *anyJumpTaken(ir::Builder &Where, size_t FirstJump);
  /// Makes an `if` or a `while`, without its blocks.
  ir::Op *nest(OpKind Kind, llvm::ArrayRef<Value *> Operands);
  void branch(Value *Condition, Action Then, Action Else = nullptr);
  Value *choose(Value *Condition, Computation Then, Computation Else);
  void loop(Computation Condition, Action Body, Action Step = nullptr);
  void stopAfterJumps(ir::Block &Header, size_t FirstJump);
  /// Runs \p Body for each i64 index below \p Count.
  void repeat(Value *Count, llvm::function_ref<void(Value *)> Body);
  void scope(Action Body);
  void runCleanups(llvm::ArrayRef<Cleanup> List);
  void endTemporaries(size_t First);

  // Statements.cpp
  void statement(const Stmt *S);
  void sequence(llvm::ArrayRef<const Stmt *> List);
  void sequenceWithLabels(llvm::ArrayRef<const Stmt *> List);
  void declare(const clang::VarDecl &Variable);
  Value *foldOrEvaluate(const Expr *E);
  void ifStatement(const clang::IfStmt &If);
  void switchStatement(const clang::SwitchStmt &Switch);
  Value *matches(Value *Key, const clang::CaseStmt &Case);
  void testedLoop(const clang::DeclStmt *Variable, const Expr *Condition,
                  Action Body, const Expr *Step);
  void doStatement(const clang::DoStmt &Do);
  void returnStatement(const clang::ReturnStmt &Return);
  void checkKernelMayReturn();

  // Expressions.cpp
  /// Gives the address of a glvalue, the value of a scalar, and null for void.
  /// Anything else is built at \p Into or in a temporary, whose address it
  /// gives.
  Value *evaluate(const Expr *E, Value *Into = nullptr);
  Value *dispatch(const Expr &E, Value *Into);
  Value *read(const Expr &Place, Value *Into);
  Value *member(const clang::MemberExpr &E);
  Value *conditional(const clang::AbstractConditionalOperator &E, Value *Into);
  Value *materialize(const clang::MaterializeTemporaryExpr &E);
  Value *statementExpression(const clang::StmtExpr &E, Value *Into);
  Value *conversion(const clang::CastExpr &E, Value *Into);
  Value *adjustToBase(const clang::CastExpr &E);
  Value *reinterpret(const clang::CastExpr &E);

  // Operators.cpp
  Value *convert(Value *V, ir::Type To);
  Value *arithmetic(clang::BinaryOperatorKind Kind, Value *Left, Value *Right);
  Value *advance(Value *Pointer, Value *Index, QualType Element,
                 bool Backwards = false);
  Value *unaryOperator(const clang::UnaryOperator &E, Value *Into);
  Value *increment(const clang::UnaryOperator &E);
  Value *binaryOperator(const clang::BinaryOperator &E, Value *Into);
  Value *assignment(const clang::BinaryOperator &E);
  Value *threeWay(const clang::BinaryOperator &E, Value *Into);

  // Complex.cpp
  Complex loadComplex(Value *Address, QualType T);
  Value *storeComplex(Complex Number, Value *Address, QualType T);
  Complex complexOperand(const Expr *E);
  Complex complexArithmetic(clang::BinaryOperatorKind Kind, Complex Left,
                            Complex Right);
  Value *complexOperator(const clang::BinaryOperator &E, Value *Into);
  Complex complexExponential(Complex Number);
  Complex convertComplex(Complex Number, QualType To);

  // Memory.cpp
  Value *allocate(ir::Builder Where, QualType T, llvm::StringRef Name = "");
  Value *temporary(QualType T);
  /// Always a new value, so that it can have an origin of its own.
  Value *offset(Value *Address, int64_t Bytes);
  Value *punned(Value *Address);
  void inheritOrigin(Value *To, Value *From);
  Value *partAddress(Value *Object, const Part &Piece);
  Value *fieldAddress(Value *Object, const clang::FieldDecl &Field);
  /// The field itself, or else what it refers to.
  Value *fieldPlace(Value *Object, const clang::FieldDecl &Field);
  Value *load(Value *Address, QualType T);
  void store(Value *V, Value *Address, QualType T);
  void describeAccess(ir::Op &Access, Value *Address, QualType T);
  void recordPointer(Value *Pointer, Value *Address, QualType T);
  Value *loadBitField(Value *Address, QualType T);
  void storeBitField(Value *V, Value *Address, QualType T);

  // Objects.cpp
  void initialize(Value *Address, QualType T, const Expr *Initializer);
  void initializeFromList(Value *Address, QualType T, Arguments List,
                          const Expr *Filler,
                          const clang::FieldDecl *UnionMember);
  void initializeArrayByLoop(const clang::ArrayInitLoopExpr &E, Value *Into);
  void initializeClosure(const clang::LambdaExpr &E, Value *Into);
  void initializeListObject(const clang::CXXStdInitializerListExpr &E,
                            Value *Into);
  void initializeMembers(const clang::CXXConstructorDecl &Constructor);
  void construct(const clang::CXXConstructExpr &E, Value *Into, QualType T);
  Value *placementNew(const clang::CXXNewExpr &E);
  void destroy(Value *Address, QualType T);
  void destroyMembers(const clang::CXXDestructorDecl &Destructor);
  void forEachElement(uint64_t First, uint64_t End,
                      llvm::function_ref<void(Value *)> Body);
  /// Visits the scalars of several objects of the type \p T in step.
  void
  forEachScalar(QualType T, const ir::Values &Objects,
                llvm::function_ref<void(QualType, const ir::Values &)> Visit);
  void copy(Value *To, Value *From, QualType T);
  void zero(Value *Address, QualType T);

  // Constants.cpp
  /// The value of \p E if Clang can compute it; otherwise null.
  Value *fold(const Expr &E);
  Value *scalarConstant(const clang::APValue &Known, QualType T);
  Value *floatConstant(const llvm::APFloat &Number, ir::Type Ty);
  /// The address of a read-only copy of \p Known, or null if it has pointers.
  Value *constantObject(const clang::APValue &Known, QualType T,
                        llvm::StringRef Name);
  Value *table(std::string Bytes, llvm::StringRef Name);
  Value *stringLiteral(const clang::StringLiteral &Literal);

  // Variables.cpp
  Value *variable(const clang::ValueDecl &D, bool PlainName = false);
  void enterLambda(const clang::CXXMethodDecl &Operator);
  Value *lambdaCapture(const clang::ValueDecl &D);
  Value *outerVariable(const clang::ValueDecl &D);
  Value *constantVariable(const clang::ValueDecl &D);
  Value *thisPointer();
  StandIn *standInFor(const clang::ValueDecl *D);
  Value *addStandIn(StandIn::Kind How, const clang::ValueDecl *D,
                    Value *Address = nullptr);
  bool closureIsKernelVariable();

  // Interface.cpp
  void finish();
  void passCapture(const StandIn &Outer, const PointsTo &Pointers);
  void passByValue(const StandIn &Outer, const Parts &Scalars, bool Written);
  void passGlobal(const StandIn &Outer);
  void passAddress(const StandIn &Outer, Input Source, bool NoAlias);
  unsigned captureIndex(const clang::ValueDecl *D);
  bool isPrivate(const clang::VarDecl &Variable);
  void yieldReturnValue();
  QualType typeOf(const StandIn &Outer) const;

  // Calls.cpp
  Value *call(const clang::CallExpr &E, Value *Into);
  Value *pureCall(const clang::FunctionDecl &Callee, Arguments List);
  Value *methodCall(const clang::CallExpr &E, const clang::CXXMethodDecl &Named,
                    Value *Into);
  ir::Values evaluateArguments(const clang::FunctionDecl &Callee,
                               Arguments List, bool RightToLeft = false);
  const clang::FunctionDecl &definitionOf(const clang::FunctionDecl &Callee);
  Value *inlineCall(const clang::FunctionDecl &Callee, Value *This,
                    llvm::ArrayRef<Value *> Parameters, Value *Into);
  [[noreturn]] void declineMissingBody(const clang::FunctionDecl &Callee);

  // Builtins.cpp: the compiler's and the C library's functions. These give
  // nothing for a function that they do not know, and null for void.
  using Outcome = std::optional<Value *>;
  Outcome builtinCall(const clang::FunctionDecl &Callee,
                      const clang::CallExpr &E, Value *Into);
  Outcome controlBuiltin(llvm::StringRef Name, const clang::CallExpr &E);
  void failAssertion(const Expr *Text, const Expr *File, const Expr *Line,
                     const Expr *Function);
  Outcome integerBuiltin(llvm::StringRef Name, const clang::CallExpr &E);
  Outcome classifyingBuiltin(llvm::StringRef Name, const clang::CallExpr &E);
  Outcome mathBuiltin(llvm::StringRef Name, const clang::CallExpr &E);
  Outcome complexBuiltin(llvm::StringRef Name, const clang::CallExpr &E,
                         Value *Into);

  // MemoryFunctions.cpp
  Value *copyMemory(const clang::CallExpr &E, bool MayOverlap);
  Value *setMemory(const clang::CallExpr &E);
  Value *compareMemory(const clang::CallExpr &E);
  Value *elementCount(Value *Bytes, QualType Element);
  /// Visits, in step, the bytes of several objects that `forEachScalar` skips.
  void forEachPaddingByte(QualType T, const ir::Values &Objects,
                          llvm::function_ref<void(const ir::Values &)> Visit);

  // Containers.cpp
  bool swapContainers(const clang::FunctionDecl &Callee,
                      llvm::ArrayRef<Value *> Objects);
  Value *extremeOfList(const clang::FunctionDecl &Callee, Arguments List);
  void noteBufferField(Value *Address, Value *Object,
                       const clang::FieldDecl &Field);
  Value *withExtent(Value *Begin, Value *Address);

  // Vectors.cpp. The first two give false where they do not apply.
  bool constructVector(const clang::CXXConstructExpr &E, Value *Into);
  bool destroyVector(Value *Address, QualType T);
  bool mayThrowHere();
  Value *allocateElements(Value *Vector, QualType T, Value *Count);
  void checkVectorsStayLocal(const PointsTo &Pointers);

  // Tensors.cpp
  Outcome primitiveCall(const clang::FunctionDecl &Callee,
                        const clang::CallExpr &E);
  ir::Values extentsOf(const Expr *Shape);
  Value *allocateTensor(const clang::CallExpr &E);
  Value *openTensor(const clang::CallExpr &E);
  void failInTensor(const clang::CallExpr &E);
  void checkNoTensorIsHeld(const PointsTo &Pointers);

  // Threads.cpp
  Outcome threadPrimitive(llvm::StringRef Name, const clang::CallExpr &E);
  Value *callClosure(const Expr &Lambda, Value *Closure,
                     llvm::ArrayRef<Value *> Numbers);
  void launch(const clang::CallExpr &E);
  Value *sharedMemory(llvm::StringRef Name, const clang::CallExpr &E);
  void multiplyFragments(const clang::CallExpr &E);
  void checkIndices(const clang::CallExpr &E);
  bool copyAligned(Value *To, Value *From, QualType T);

  // Atomics.cpp. Only threads have these.
  Value *atomicExpression(const clang::AtomicExpr &E);
  Outcome atomicFunction(const clang::FunctionDecl &Callee,
                         const clang::CallExpr &E);
  ir::Op *atomicAccess(Value *Place, QualType T, Value *Given, Value *Order);
  Value *atomicMerge(llvm::StringRef Name, Value *Place, QualType T,
                     Value *Amount, Value *Order);
  void fence(Value *Order);

  const Setting &Settings;
  clang::ASTContext &Context;
  const clang::FunctionDecl &Kernel;
  const Uses &KernelUses;
  llvm::ArrayRef<const Stmt *> Run;
  Span RunSpan;

  std::unique_ptr<ir::Function> Code;
  ir::Builder B;
  LiftedRun Result;
  ir::Values Results;

  /// The innermost node being lifted that the user wrote.
  const Stmt *UserNode = nullptr;
  unsigned NodesLifted = 0, LoopDepth = 0;
  /// As `LoopDepth`, but only those that the user wrote.
  unsigned UsersLoops = 0;
  bool MetTensorOperator = false;
  /// Whether an obstacle would now cost a loop that has been lifted already.
  bool MetLoop = false;
  std::deque<Frame> Frames;

  /// The launch being lifted, if any, and its shared memory.
  ir::Op *Threads = nullptr;
  llvm::SmallVector<SharedArray> SharedArrays;
  /// Of the last call that took a `cuke_detail::site`.
  CallSite LastSite;

  bool Reachable = true;
  Target *Break = nullptr, *Continue = nullptr;
  /// One entry for each jump whose target has not been reached.
  llvm::SmallVector<Target *> Jumps;
  llvm::SmallVector<Cleanup> Cleanups, Temporaries;
  /// The block of the current full expression.
  ir::Block *TemporaryHome = nullptr;

  std::unordered_map<const Value *, Origin> Origins;
  llvm::DenseMap<std::pair<Value *, int64_t>, Slot> Slots;
  llvm::SmallVector<StandIn> StandIns;
  /// Indices of those, by canonical declaration. Null stands for `*this`.
  llvm::DenseMap<const clang::Decl *, unsigned> StandInIndices;
  /// The elements that vectors were given, and that they had when destroyed.
  llvm::SmallVector<std::pair<Value *, const Stmt *>> Allocated, Freed;
  /// The pointers into tensors that the user's code was given.
  llvm::SmallVector<std::pair<Value *, const Stmt *>> Held;
  llvm::DenseMap<const clang::OpaqueValueExpr *, Value *> Opaques;
  /// The object that `this` means in a default member initializer.
  Value *Initializing = nullptr;
  Value *ArrayInitIndex = nullptr;
};

} // namespace cuke::plugin

#endif
