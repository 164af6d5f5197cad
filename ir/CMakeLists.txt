# Leaves LLVM Support to whoever links it: the plugin takes Clang's own copy.
add_library(cuke_ir STATIC
  Builder.cpp
  Combine.cpp
  Differential.cpp
  Evaluate.cpp
  Interpreter.cpp
  InventedMemory.cpp
  IR.cpp
  Lexer.cpp
  Math.cpp
  Memory.cpp
  Parser.cpp
  Printer.cpp
  Remark.cpp
  RemarkJson.cpp
  ScheduleNames.cpp
  ScheduleSyntax.cpp
  Syntax.cpp
  Type.cpp
  Verifier.cpp)
target_link_libraries(cuke_ir PUBLIC cuke_options)
