"""Expressions for loop kernels, whose values do not depend on the compiler.

Signed numbers carry a bound that keeps them from overflowing. Reals are whole and
small, so that no order of summation and no contraction can change a bit.
"""

from dataclasses import dataclass, field, replace

from choices import Choices

# What the arrays of Inputs/loops.h hold at the start, and must go on holding.
ARRAYS = {
    "real": ["a", "d", "b"],
    "signed": ["p", "s", "l", "q"],
    "unsigned": ["u", "c", "v"],
}
STORED_BOUND = {"real": 64, "signed": 1000}
LARGEST = {"real": 1 << 20, "signed": 1 << 29}
LARGEST_SIZE = 5000


@dataclass(frozen=True)
class Number:
    text: str
    bound: int = 0  # Of its magnitude; unsigned numbers have none.


@dataclass(frozen=True)
class Counter:
    name: str
    least: int
    limit: str  # "n", "m" or a number: the counter stays below it.


@dataclass(frozen=True)
class Scope:
    counters: tuple[Counter, ...] = ()
    # The sort of each local that can be read, and how to read it.
    values: tuple[tuple[str, Number], ...] = ()
    # The C++ type and name of each that can be changed.
    variables: tuple[tuple[str, str], ...] = field(default=())

    def within(self, counter: Counter) -> "Scope":
        value = ("signed", Number(f"int({counter.name})", LARGEST_SIZE))
        return replace(
            self, counters=(*self.counters, counter), values=(*self.values, value)
        )


def fitted(sort: str, number: Number, bound: int) -> Number:
    if sort == "unsigned" or number.bound <= bound:
        return number
    if sort == "signed":
        return Number(f"({number.text} % {bound})", bound)
    return Number(f"std::clamp<float>({number.text}, -{bound}, {bound})", bound)


def index(chosen: Choices, scope: Scope) -> str:
    """Never negative, and within the arrays of Inputs/loops.h."""
    if not scope.counters:
        return str(chosen.below(3))
    inner = scope.counters[-1]
    outer = scope.counters[-2] if len(scope.counters) > 1 else None
    usual = f"{outer.name} * ld + {inner.name}" if outer else inner.name
    if not chosen.one_in(2):
        return usual
    one, other = chosen.among(scope.counters[::-1]), chosen.among(scope.counters)
    forms = [one.name, f"{usual} + 1", f"{usual} + 2", f"at[{one.name}]", "1"]
    forms += [f"{one.name} * ld + {other.name}", f"{one.name} * m + {other.name}"]
    forms += [f"2 * {one.name}", f"3 * {one.name} + 1", f"{one.name} + {other.name}"]
    forms += [f"{one.name} / 2", f"{one.name} % 5", f"{one.limit} - 1 - {one.name}"]
    forms += [f"at[{one.name}] * ld + {other.name}", f"c[{usual}] % 16"]
    forms += [f"std::max(int({one.name}) - 1, 0)", f"std::min(int({one.name}) + 1, n)"]
    if inner.least:
        forms += [f"{usual} - 1"] * 2
    if outer and outer.least:
        forms += [f"{usual} - ld"] * 2
    if one.limit != "n":
        forms.append(f"{one.name} * n + {other.name}")
    return chosen.among(forms)


def condition(chosen: Choices, scope: Scope, depth: int = 1) -> str:
    form = chosen.below(6 if depth else 4)
    if form >= 4:
        sides = [condition(chosen.part(), scope, depth - 1) for _ in range(2)]
        return f"({sides[0]} {'&&' if form == 4 else '||'} {sides[1]})"
    sort = ["signed", "real", "unsigned", "signed"][form]
    left, right = (number(chosen.part(), scope, sort, depth).text for _ in range(2))
    return f"{left} {chosen.among(['<', '>', '<=', '>=', '!=', '=='])} {right}"


def leaf(chosen: Choices, scope: Scope, sort: str) -> Number:
    form = chosen.below(6)
    values = [value for own, value in scope.values if own == sort]
    if form == 4 and values:
        return chosen.among(values[::-1])
    if form == 5:
        small = chosen.among([1, 0, 2, 3, 7, 31])
        suffix = {"real": ".0f", "signed": "", "unsigned": "u"}[sort]
        return Number(f"{small}{suffix}", small)
    # The first arrays of each sort are seldom stored to, so most loops are parallel.
    array = chosen.among(ARRAYS[sort][:-1] * 2 + ARRAYS[sort])
    element = f"{array}[{index(chosen.part(), scope)}]"
    conversion = {"d": "float", "s": "int", "l": "int", "c": "unsigned"}.get(array)
    return Number(
        f"{conversion}({element})" if conversion else element, STORED_BOUND.get(sort, 0)
    )


# Each keeps the magnitude within the sum of its operands' bounds, plus 255. Of two
# zeros fmin may give either, which adding 0 hides.
FORMS = {
    "real": [
        "std::fabs({x})",
        "(std::fmin({x}, {y}) + 0.0f)",
        "std::floor({x} * 0.5f)",
        "(-{x})",
    ],
    "signed": [
        *["std::abs({x})", "({x} / 3)", "({x} % 7)", "({x} >> 2)", "({x} & 255)"],
        *["({x} / ({y} | 1))", "int(short({x}))", "int(static_cast<signed char>({x}))"],
        "int(long({x}) * {y} % 251)",
    ],
    "unsigned": [
        *[
            "({x} ^ {y})",
            "({x} & {y})",
            "({x} | {y})",
            "({x} >> ({y} & 31))",
            "({x} << 3)",
        ],
        *["({x} / 10)", "({x} % ({y} | 1))", "(~{x})", "unsigned(std::uint16_t({x}))"],
        *["unsigned(std::uint64_t({x}) * {y} >> 32)", "unsigned(std::popcount({x}))"],
    ],
}


def converted(chosen: Choices, scope: Scope, sort: str, depth: int) -> Number:
    source = chosen.among([other for other in ARRAYS if other != sort])
    value = number(chosen.part(), scope, source, depth)
    if sort == "unsigned":
        return Number(f"unsigned(int({value.text}))")
    if source == "unsigned":
        value = Number(f"({value.text} % 61)", 61)
    elif sort == "real":
        value = fitted(source, value, 1000)
    return Number(f"{'float' if sort == 'real' else 'int'}({value.text})", value.bound)


def number(chosen: Choices, scope: Scope, sort: str, depth: int) -> Number:
    """Of the type float, int or unsigned."""
    form = chosen.below(12) if depth > 0 else 0
    if form < 3:
        return leaf(chosen, scope, sort)
    if form == 3:
        return converted(chosen, scope, sort, depth - 1)
    most = 1000 if form in (6, 7) else LARGEST.get(sort, 0) // 4
    x, y = (
        fitted(sort, number(chosen.part(), scope, sort, depth - 1), most)
        for _ in range(2)
    )
    if form in (6, 7):
        return Number(f"({x.text} * {y.text})", x.bound * y.bound)
    if form == 8:
        shape = f"({condition(chosen.part(), scope, depth - 1)} ? {{x}} : {{y}})"
    elif form == 9:
        shape = chosen.among(["std::min({x}, {y})", "std::max({x}, {y})"])
    else:
        shape = {4: "({x} + {y})", 5: "({x} - {y})"}.get(form) or chosen.among(
            FORMS[sort]
        )
    return Number(shape.format(x=x.text, y=y.text), x.bound + y.bound + 255)
