"""Random nests of loops, over the arrays of Inputs/loops.h."""

import math
from dataclasses import replace

from choices import Choices
from expressions import (
    ARRAYS,
    STORED_BOUND,
    Counter,
    Number,
    Scope,
    condition,
    fitted,
    index,
    number,
)

MAX_DEPTH = 3
# The sizes (n, m) of Inputs/loops.h from which a kernel's work can be too much.
SIZES = [(4099, 7), (130, 18), (67, 35), (33, 5)]
# Few enough that a float can sum a small number for each.
MAX_ITERATIONS = 200_000

# For each type of local: its sort, how to read it, and its updates by {e}.
LOCALS = {
    "unsigned": (
        "unsigned",
        "{v}",
        ["+=", "^=", "*=", "|=", "&=", "=", "= {v} * 31 +"],
    ),
    "long": ("signed", "int({v} % 1000)", ["+=", "-="]),
    "double": ("real", "float(std::clamp<double>({v}, -64, 64))", ["+=", "-="]),
    "float": ("real", "std::clamp<float>({v}, -64, 64)", ["+="]),
    "int": ("signed", "{v}", ["="]),
}


class Writer:
    def __init__(self) -> None:
        self.names = 0
        self.nests: list[
            list[str]
        ] = []  # The limits of the loops round each statement.
        self.has_filter = False

    def fresh(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}"

    def value(self, chosen: Choices, scope: Scope, sort: str, bound: int = 0) -> str:
        found = number(chosen.part(), scope, sort, 2)
        return fitted(sort, found, bound or STORED_BOUND.get(sort, 0)).text

    def declare(self, chosen: Choices, scope: Scope) -> tuple[list[str], Scope]:
        kind, name = chosen.among(list(LOCALS)), self.fresh("x")
        sort, reading, _ = LOCALS[kind]
        start = self.value(chosen, scope, sort) if chosen.one_in(2) else "0"
        value = Number(reading.format(v=name), STORED_BOUND.get(sort, 0))
        return [f"{kind} {name} = {start};"], replace(
            scope,
            values=(*scope.values, (sort, value)),
            variables=(*scope.variables, (kind, name)),
        )

    def update(self, chosen: Choices, scope: Scope) -> list[str]:
        kind, name = chosen.among(scope.variables[::-1])
        sort, _, updates = LOCALS[kind]
        value = self.value(chosen, scope, sort, 32 if kind == "float" else 0)
        if kind in ("int", "unsigned") and chosen.one_in(2):
            others = [
                other
                for own, other in scope.variables
                if own == "unsigned" and other != name
            ]
            place = (
                f" {others[-1]} = {scope.counters[-1].name};"
                if others and scope.counters
                else ""
            )
            test = chosen.among(["<", ">", "<=", ">="])
            return [
                f"if (const {kind} e = {value}; e {test} {name}) {{ {name} = e;{place} }}"
            ]
        return [f"{name} {chosen.among(updates).format(v=name)} {value};"]

    def store(self, chosen: Choices, scope: Scope) -> list[str]:
        sort = chosen.among(list(ARRAYS))
        array = chosen.among([ARRAYS[sort][-1]] * 3 + ARRAYS[sort])
        place, value = index(chosen.part(), scope), self.value(chosen, scope, sort)
        if sort == "real" and chosen.one_in(3):
            return [f"sums[{place}] += {value};"]
        how = chosen.among(["=", "=", "+=", "^=", "*="]) if sort == "unsigned" else "="
        return [f"{array}[{place}] {how} {value};"]

    def loop(self, chosen: Choices, scope: Scope) -> list[str]:
        name = "ijk"[len(scope.counters)]
        limit = chosen.among(
            ["m", "n", "m", "3", "17"] if scope.counters else ["n"] * 5 + ["m", "3"]
        )
        least, end = chosen.among([0, 0, 0, 1, 2]), limit
        if scope.counters and chosen.one_in(6):
            limit, end = scope.counters[-1].limit, f"int({scope.counters[-1].name})"
        kind = chosen.among(["int", "int", "long", "unsigned", "std::size_t"])
        head = chosen.among(
            [f"{kind} {name} = {least}; {name} < {kind}({end}); ++{name}"] * 4
            + [
                f"int {name} = {end} - 1; {name} >= {least}; --{name}",
                f"{kind} {name} = {least}; {name} < {kind}({end}); {name} += 2",
                f"long {name} = {least}; {name} <= {end} - 2; {name}++",
                f"{kind} {name} = {end}; {name}-- > {least};",
            ]
        )
        inner = scope.within(Counter(name, least, limit))
        return [f"for ({head}) {{", *self.block(chosen, inner, 2, False), "}"]

    def rarity(self, chosen: Choices, scope: Scope) -> list[str]:
        form = chosen.below(4)
        if form == 0 and len(scope.counters) == 1 and not self.has_filter:
            self.has_filter = True
            value = self.value(chosen, scope, "signed")
            return [f"if ({condition(chosen.part(), scope)}) q[kept++] = {value};"]
        if form == 1:
            return [f"std::swap({chosen.among(['a, b', 'p, q', 'u, v'])});"]
        leave = chosen.among(["continue", "continue", "break", "return 7"])
        return [f"if ({condition(chosen.part(), scope)}) {leave};"]

    def statement(self, chosen: Choices, scope: Scope, in_branch: bool) -> list[str]:
        self.nests.append([counter.limit for counter in scope.counters])
        form = chosen.below(12)
        if not scope.counters or (
            form in (7, 8, 9) and len(scope.counters) < MAX_DEPTH
        ):
            return self.loop(chosen, scope)
        if form in (4, 5, 6) and scope.variables:
            return self.update(chosen, scope)
        if form == 10 and not in_branch:
            lines = [
                f"if ({condition(chosen.part(), scope)}) {{",
                *self.block(chosen, scope, 2, True),
            ]
            if chosen.one_in(2):
                lines += ["} else {", *self.block(chosen, scope, 1, True)]
            return [*lines, "}"]
        if form == 11:
            return self.rarity(chosen, scope)
        return self.store(chosen, scope)

    def block(
        self, chosen: Choices, scope: Scope, most: int, in_branch: bool
    ) -> list[str]:
        lines: list[str] = []
        known = len(scope.variables)
        for each in chosen.several(0, [3, 1, 0, 0][len(scope.counters)]):
            declaration, scope = self.declare(each, scope)
            lines += declaration
        for each in chosen.several(1, most):
            lines += self.statement(each, scope, in_branch)
        own = [f"unsigned(long({name}))" for _, name in scope.variables[known:]]
        if not scope.counters:
            lines.append(f"return {' * 31 + '.join([*own, 'kept'])};")
        elif own:
            lines.append(f"v[{index(chosen.part(), scope)}] += {own[0]};")
        return [f"  {line}" for line in lines]

    def largest_n(self) -> int:
        for n, m in SIZES:
            limits = {"n": n, "m": m, "3": 3, "17": 17}
            if (
                sum(math.prod(limits[each] for each in nest) for nest in self.nests)
                <= MAX_ITERATIONS
            ):
                return n
        return 5


def write(chosen: Choices, name: str) -> tuple[str, str]:
    """The kernel, and the call that checks it."""
    writer = Writer()
    arrays = chosen.among(["pointer", "pointer", "std::span"])
    strict = ", cuke::strict" if chosen.one_in(8) else ""
    body = "\n".join(writer.block(chosen, Scope(), 2, False))
    head = f"[[cuke::kernel{strict}]] unsigned {name}(PARAMETERS({arrays}))"
    return (
        f"{head} {{\n  int kept = 0;\n{body}\n}}\n",
        f"check({name}, {writer.largest_n()})",
    )
