/// How large a kernel may be. docs/limits.md and Causes.def state these too.
#ifndef CUKE_PLUGIN_LIMITS_H
#define CUKE_PLUGIN_LIMITS_H

#include "plugin/Obstacle.h"
#include <optional>

namespace clang {
class Stmt;
} // namespace clang

namespace cuke::plugin {

/// As written.
inline constexpr unsigned MaxStatements = 2000;
/// As written, and also once calls are inlined.
inline constexpr unsigned MaxLoopDepth = 16;
inline constexpr unsigned MaxCallDepth = 64;
/// Of branches and loops, once calls are inlined; the IR's parser takes no
/// more. Each `case`, and each test that may jump, nests what follows it.
inline constexpr unsigned MaxBlockDepth = 1000;
/// In one run of statements, once calls are inlined.
inline constexpr unsigned MaxExpressions = 100'000;
/// So many nodes of the tensor library count as one expression: little of them
/// remains.
inline constexpr unsigned TensorNodesPerExpression = 16;
inline constexpr int64_t MaxNodes = MaxExpressions * TensorNodesPerExpression;
/// In all the tries at one instantiation, which lift a statement alone, with
/// its neighbours, and with each loop round it.
inline constexpr int64_t MaxNodesInAllTries = 8 * MaxNodes;

/// The limit that the text of a kernel's \p Body passes, if any.
std::optional<Obstacle> limitPassedBy(const clang::Stmt &Body);

} // namespace cuke::plugin

#endif
