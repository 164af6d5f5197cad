"""Random forms of the loops for which cuke has a method, which chance seldom writes."""

from dataclasses import replace

import loops
from choices import Choices
from expressions import Counter, Number, Scope, condition, index

TYPES = {"signed": "int", "real": "float", "unsigned": "unsigned"}


class Writer(loops.Writer):
    def nest(self, chosen: Choices, *limits: str, least: int = 0) -> tuple[str, Scope]:
        """The heads of loops up to `limits`, and the scope within them."""
        kind, heads, scope = chosen.among(["int", "long"]), [], Scope()
        for name, limit in zip("ijk", limits, strict=False):
            heads.append(f"for ({kind} {name} = {least}; {name} < {limit}; ++{name})")
            scope = scope.within(Counter(name, least, limit))
        self.nests.append([*limits])
        return " ".join(heads), scope

    def any_nest(self, chosen: Choices) -> tuple[str, Scope]:
        return self.nest(chosen, *chosen.among([["n"], ["n", "m"]]))

    def sometimes(self, chosen: Choices, scope: Scope) -> str:
        return f"if ({condition(chosen.part(), scope)}) " if chosen.one_in(4) else ""

    def search(self, chosen: Choices) -> list[str]:
        sort, test = chosen.among(list(TYPES)), chosen.among(["<", ">", "<=", ">="])
        head, scope = self.any_nest(chosen)
        place = " * 64 + ".join(f"int({each.name})" for each in scope.counters)
        return [
            f"{TYPES[sort]} best = {self.value(chosen, Scope(), sort)};",
            "int where = -1;",
            f"{head} {self.sometimes(chosen, scope)}",
            f"  if (const auto e = {self.value(chosen, scope, sort)}; e {test} best)",
            f"    best = e, where = {place};",
            "v[0] += where * 31 + unsigned(long(best));",
        ]

    def running_sum(self, chosen: Choices) -> list[str]:
        head, scope = self.nest(chosen, "n")
        kind, sort, array = chosen.among(
            [("unsigned", "unsigned", "v"), ("double", "real", "sums")]
        )
        steps = [
            f"{self.sometimes(chosen, scope)}total += {self.value(chosen, scope, sort)};",
            f"{array}[{index(chosen.part(), scope)}] = total;",
        ]
        return [
            f"{kind} total = 1;",
            f"{head} {{",
            *steps[:: chosen.among([1, -1])],
            "}",
        ]

    def stages(self, chosen: Choices) -> list[str]:
        lines: list[str] = []
        made: list[tuple[str, Number]] = []
        for each in [*chosen.several(1, 3), chosen]:
            head, scope = self.nest(each, "n", least=each.among([0, 0, 1]))
            near = [made[-1][1].text] if made else []
            value = self.value(each, replace(scope, values=tuple(made)), "unsigned")
            value = " + ".join([*near, value])
            if each is chosen:
                lines.append(f"{head} v[{index(each.part(), scope)}] = {value};")
                continue
            name, shift = self.fresh("t"), each.among([0, 0, 1])
            lines.append(f"std::vector<unsigned> {name}(n + 2, {each.among([0, 5])});")
            lines.append(
                f"{head} {self.sometimes(each, scope)}{name}[i + {shift}] = {value};"
            )
            reads = each.among(["{0}[i]", "{0}[i + 1]", "({0}[i] ^ {0}[i + 2])"])
            made.append(("unsigned", Number(reads.format(name))))
        return lines

    def product(self, chosen: Choices) -> list[str]:
        head, _ = self.nest(chosen, "n", "m")
        self.nests.append(["n", "m", "m"])
        kind, first, second, out = chosen.among(
            [("float", "a", "b", "sums"), ("double", "d", "d", "sums")]
            + [("unsigned", "u", "u", "v")]
        )
        place = chosen.among(["k * ld + j", "j * ld + k", "at[i] % 2 + k * ld + j"])
        term = f"{first}[i * ld + k] * {second}[{place}]"
        inner = f"for (int k = 0; k < {chosen.among(['m', 'm', 'j'])}; ++k)"
        if chosen.one_in(3):
            return [f"{head} {inner} {out}[i * ld + j] += {term};"]
        return [
            f"{head} {{",
            f"  {kind} sum = 0;",
            f"  {inner} sum += {term};",
            f"  {out}[i * ld + j] {chosen.among(['=', '+='])} sum;",
            "}",
        ]

    def steps(self, chosen: Choices) -> list[str]:
        limits = chosen.among([["n"], ["n", "m"]])
        head, _ = self.nest(chosen, *limits, least=1)
        self.nests += [[*limits, "3"]]
        here, reach = ("i", ["1"]) if len(limits) == 1 else ("i * ld + j", ["1", "ld"])
        near = [f"{here} {sign} {step}" for sign in "+-" for step in reach] + [here]
        value = " + ".join(
            f"{each.among([1, 3, 5])} * u[{each.among(near)}]"
            for each in chosen.several(2, 4)
        )
        target, after = chosen.among(
            [("v", "std::swap(u, v);"), ("v", f"{head} u[{here}] = v[{here}] >> 1;")]
            + [("u", "")]
        )
        return [
            f"for (int step = 0; step < {chosen.among(['3', 'ld % 7'])}; ++step) {{",
            f"  {head} {target}[{here}] = {value};",
            f"  {after}",
            "}",
        ]

    def histogram(self, chosen: Choices) -> list[str]:
        head, scope = self.any_nest(chosen)
        array, sort = chosen.among([("v", "unsigned"), ("sums", "real")])
        place = f"{self.value(chosen, scope, 'unsigned')} % {chosen.among([3, 61])}"
        update = f"{array}[{place}] += {self.value(chosen, scope, sort)};"
        return [f"{head} {self.sometimes(chosen, scope)}{update}"]


def write(chosen: Choices, name: str) -> tuple[str, str]:
    """The kernel, and the call that checks it."""
    writer = Writer()
    forms = [writer.search, writer.running_sum, writer.stages, writer.stages]
    forms += [writer.product, writer.steps, writer.histogram]
    arrays = chosen.among(["pointer", "std::span"])
    body = "\n  ".join(chosen.among(forms)(chosen.part()))
    head = f"[[cuke::kernel]] unsigned {name}(PARAMETERS({arrays}))"
    return (
        f"{head} {{\n  {body}\n  return 0;\n}}\n",
        f"check({name}, {writer.largest_n()})",
    )
