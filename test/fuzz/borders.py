"""Random stencils: clamped, mirrored, periodic, of one colour, or with channels."""

from choices import Choices

# Each takes {x}, of any sign, to a place below {n}.
FOLDS = [
    "std::clamp<int>({x}, 0, {n} - 1)",
    "std::min<int>(std::max<int>({x}, 0), {n} - 1)",
    "({x} < 0 ? 0 : {x} >= {n} ? {n} - 1 : {x})",
    "({x} + 40 * {n}) % {n}",
    "({x} % {n} + {n}) % {n}",
    "unsigned({x}) % unsigned({n})",
    "std::size_t({x}) % std::size_t({n})",
    "({x} & ({n} - 1))",
    "std::min<int>({x} < 0 ? -{x} : {x}, {n} - 1)",
    "std::clamp<int>({x} < {n} ? {x} : 2 * {n} - 2 - {x}, 0, {n} - 1)",
    "std::clamp<int>({x} / (ld + 60), 0, {n} - 1)",
]
# Each takes the counter {i} to a neighbour below {n}.
STEPS = [
    "{i}",
    "({i} + 1) % {n}",
    "({i} - 1 + {n}) % {n}",
    "({i} == 0 ? {n} - 1 : {i} - 1)",
    "({i} + 1 != {n} ? {i} + 1 : 0)",
    "({i} > 0 ? {i} - 1 : 0)",
    "std::max<int>({i} - 1, 0)",
    "std::min<int>({i} + 1, {n} - 1)",
    "std::min<int>({i} + 2, {n} - 1)",
]


def near(chosen: Choices, counter: str, limit: str, offsets: list[str]) -> str:
    if not chosen.one_in(3):
        return chosen.among(STEPS).format(i=counter, n=limit)
    moved = chosen.among([counter] * 4 + [f"2 * {counter}", f"{limit} - {counter}"])
    moved = f"({moved} + {chosen.among(offsets)})"
    return chosen.among(FOLDS).format(x=moved, n=limit)


def pitch(axes: dict[str, str]) -> str:
    return "n" if axes.get("j") == "n" else "ld"


def place(chosen: Choices, axes: dict[str, str], offsets: list[str]) -> str:
    parts = [near(chosen.part(), *axis, offsets) for axis in axes.items()]
    return f" * {pitch(axes)} + ".join(f"({part})" for part in parts)


def sweep(chosen: Choices, axes: dict[str, str]) -> tuple[str, bool]:
    """A nest, and whether it writes to `u` itself."""
    kind = chosen.among(["int", "long"])
    *outer, last = axes
    colour = f"({' + '.join([*outer, 'step'])})"
    start, stride, test = chosen.among(
        [("0", 1, "")] * 3
        + [(f"{colour} % 2", 2, ""), (f"({colour} & 1)", 2, "")]
        + [(f"{colour} % 3", 2, ""), (f"{colour} / 2 % 2", 2, "")]
        + [("0", 1, f"if (({colour} + {last}) % 2 == 0) ")]
    )
    heads = [
        f"for ({kind} {name} = 0; {name} < {axes[name]}; ++{name})" for name in outer
    ]
    heads.append(
        f"for ({kind} {last} = {start}; {last} < {axes[last]}; {last} += {stride})"
    )
    has_taps = chosen.one_in(3)
    offsets = ["k"] * 4 * has_taps + ["1", "-1", "-3", "17", "-ld"]
    here = f" * {pitch(axes)} + ".join(axes)
    in_place = chosen.one_in(6 if stride == 1 and not test else 2)
    if in_place and chosen.one_in(2):
        test += f"if ({' && '.join(f'{name} > 1' for name in axes)}) "
        gaps = ["1", pitch(axes) if outer else "1", "2"]
        places = [f"{here} - {each.among(gaps)}" for each in chosen.several(1, 3)]
    else:
        places = [place(each, axes, offsets) for each in chosen.several(1, 4)]
    source = "u" if in_place else chosen.among(["u", "u", "u", "c", "s"])
    terms = [f"{2 * k + 1}u * {source}[{at}]" for k, at in enumerate(places)]
    taps = "for (int k = -ld % 3; k <= ld % 3; ++k) " if has_taps else ""
    target = place(chosen.part(), axes, ["1"]) if chosen.one_in(8) else here
    use = "total += sum" if chosen.one_in(6) else f"{'vu'[in_place]}[{target}] = sum"
    body = f"unsigned sum = 0; {taps}sum += {' + '.join(terms) or '1'}; {use};"
    return f"{' '.join(heads)} {test}{{ {body} }}", in_place


def window(chosen: Choices, axes: dict[str, str]) -> str:
    """A nest that sums windows, which the ends of a row cut short."""
    kind = chosen.among(["int", "long"])
    heads = [f"for ({kind} {x} = 0; {x} < {axes[x]}; ++{x})" for x in axes]
    (last, limit), here = list(axes.items())[-1], f" * {pitch(axes)} + ".join(axes)
    back, ahead = (chosen.among(["m", "2", "0", "ld - 9", "n - 3"]) for _ in range(2))
    low = chosen.among([f"std::max<{kind}>(0, {last} - ({back}))", "0"])
    high = f"std::min<{kind}>({limit}, {last} + {ahead} + 1)"
    if low == "0" or chosen.one_in(4):
        high = f"std::min<{kind}>(std::min(m, {limit}), {last} + 1)"
    term = chosen.among(
        [f"u[{here} - {last} + k]", f"c[k] * u[{here}]", f"unsigned(k - {last})"]
    )
    taps = f"for ({kind} k = {low}; k < {high}; ++k) sum += {term}, ++count;"
    body = f"unsigned sum = 0, count = 1; {taps} v[{here}] = sum * count;"
    return f"{' '.join(heads)} {{ {body} }}"


def channels(chosen: Choices, axes: dict[str, str]) -> str:
    """A nest whose last loop goes over a few elements that lie side by side."""
    count, rows = chosen.among(["3", "2", "ld % 4"]), "n" if len(axes) == 1 else "m"
    heads = ["for (int i = 0; i < 3; ++i)"] * (len(axes) - 1)
    heads += [f"for (int j = 0; j < {rows}; ++j)", f"for (int k = 0; k < {count}; ++k)"]
    row = "i * 3 * m + " * (len(axes) - 1)
    usual = f"{row}j * ({count}) + k"
    places = [usual] * 3 + [f"{usual} + 3", f"{usual} + 1", "j * 3 + k", "j + k", "k"]
    terms = [
        f"{each.among(['u', 'u', 'c', 'v'])}[{each.among(places)}]"
        for each in chosen.several(1, 3)
    ]
    value = " + ".join([*terms, chosen.among(["1", "1", "1", "k", "j"])])
    return f"{' '.join(heads)} v[{chosen.among(places)}] = 3 * ({value});"


def write(chosen: Choices, name: str) -> tuple[str, str]:
    """The kernel, and the call that checks it."""
    axes = chosen.among([{"i": "n"}, {"i": "n", "j": "m"}, {"i": "m", "j": "n"}])
    if other := chosen.among([None, None, None, window, channels]):
        nest, in_place = other(chosen.part(), axes), False
    else:
        nest, in_place = sweep(chosen.part(), axes)
    steps = chosen.among(
        ["const int step = ld;", "for (int step = 0; step < ld % 7; ++step)"]
    )
    arrays = chosen.among(["pointer", "std::span"])
    lines = [
        f"[[cuke::kernel]] unsigned {name}(PARAMETERS({arrays})) {{",
        "  unsigned total = 0;",
        f"  {steps} {{",
        f"    {nest}",
        *([] if in_place else ["    std::swap(u, v);"]),
        "  }",
        "  return total;",
        "}\n",
    ]
    return "\n".join(lines), f"check({name}, {130 if 'n - 3' in nest else 4099})"
