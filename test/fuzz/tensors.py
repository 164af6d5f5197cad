"""Random tensor kernels, over the tensors of Inputs/tensors.h.

Elements are unsigned, so that every order of summation gives the same bits.
"""

from choices import Choices

# By shape: M is (n, m), T is (m, n), R is (m), C is (n), and S is a scalar.
INPUTS = {
    "M": ["a", "b", "a", "b", "w"],
    "T": ["t"],
    "R": ["r"],
    "C": ["c"],
    "S": ["3u", "s"],
}
FORMS = {
    "M": [
        "({M} + {M})",
        "({M} * {R})",
        "({M} - {S})",
        "({M} ^ column)",
        "({M} + {C}(all, new_axis))",
        "({C}(all, new_axis) * {R})",
        "({M} - cuke::max<1>({M}, cuke::keep_dims))",
        "where({M} % 3u == 0u, {M}, {R})",
        "minimum({M}, {M})",
        "transpose({T})",
        "{M}(slice(none, none, -1))",
        "{M}(all, slice(none, none, -1))",
        "{M}[rows]",
        "reshape({T} + 1u, a.shape())",
        "cuke::concatenate<1>({M}(all, slice(2)), {M}(all, slice(0, 2)))",
        "cuke::concatenate({M}(slice(1, none, 2)), {M}(slice(0, none, 2)))",
        "cuke::inclusive_scan<0>({M})",
        "cuke::exclusive_scan<1>({M})",
        "cuke::stencil({M}, cuke::border::clamp, near)",
        "cuke::stencil({M}, cuke::border::wrap, near)",
        "cuke::stencil({M}, cuke::border::constant(5u), near)",
        "cuke::stencil({M}, cuke::neighbourhood<2>, 7u, add)",
        "matmul({M}, matmul({T}, {M}))",
        "cuke::map_axis({M}, [&](auto x) {{ return x * dot(x, r) + r; }})",
        (
            "cuke::map_with_index({M}, [](unsigned x, auto i, auto j) "
            "{{ return unsigned(x * i + j); }})"
        ),
        "narrow(cuke::sum_by_key({M}, rows, a.extent(0)))",
        "cuke::keep({M} * 3u)",
        'cuke::einsum<"bi,bij->bj">({M}, cube[rows % 3])',
    ],
    "T": ["transpose({M})", "({T} * {T})", "({T} + {C})"],
    "R": [
        "narrow(cuke::sum<0>({M}))",
        "matmul({C}, {M})",
        "({R} + {R})",
        "copy({M}[-1])",
        "cuke::inclusive_scan({R})",
    ],
    "C": [
        "narrow(cuke::sum<1>({M}))",
        "narrow(cuke::argmin<1>({M}))",
        "cuke::reduce<1>({M}, 1u, [](unsigned x, unsigned y) {{ return x ^ y; }})",
        'cuke::einsum<"ij,ji->i">({M}, {T})',
        "({C} * {S})",
        'cuke::einsum<"bi,bij,bj->b">({M}, cube[rows % 3], {M})',
    ],
    "S": [
        "unsigned(sum({M}))",
        "max({R})",
        "unsigned(sum(cuke::filter({M}, [](unsigned x) {{ return x % 2; }})))",
        "unsigned(sum({R}[{R} % 4u > 1u]))",
    ],
}
# These follow the declarations, and change what later expressions read.
STATEMENTS = [
    "a += {M};",
    "a = copy({M});",
    "a(all, slice(1)) = {M}(all, slice(0, -1));",
    "w(slice(0, -1)) ^= {M}(slice(1));",
    "w(all) = {M};",
    "for (int step = 0; step < steps; ++step) a = a + {M};",
    (
        "for (int step = 0; step < steps; ++step) u = cuke::stencil(u, "
        "cuke::border::clamp, near) + {M};"
    ),
    (
        "for (int step = 0; step < steps; ++step) w(slice(1, -1), all) = "
        "w(slice(2)) + w(slice(0, -2));"
    ),
    "for (int k = 0; k < steps && sum(u) % 5 != 0; ++k) u = u * 3u + {R};",
    "if ({S} % 2) u = {M} + 1u;",
    "for (index_t i = 0; i < u.extent(0); ++i) u[i] += {R} * unsigned(i);",
]


class Writer:
    def __init__(self) -> None:
        self.names = {shape: [*names] for shape, names in INPUTS.items()}

    def fill(self, chosen: Choices, form: str, depth: int) -> str:
        for shape in INPUTS:
            while f"{{{shape}}}" in form:
                inner = self.expression(chosen.part(), shape, depth - 1)
                form = form.replace(f"{{{shape}}}", inner, 1)
        return form

    def expression(self, chosen: Choices, shape: str, depth: int) -> str:
        if depth <= 0 or chosen.below(5) == 0:
            return chosen.among(self.names[shape])
        return self.fill(chosen, chosen.among(FORMS[shape]), depth)

    def body(self, chosen: Choices) -> list[str]:
        lines = [f"matrix u = copy({self.expression(chosen.part(), 'M', 1)});"]
        self.names["M"].append("u")
        for k, each in enumerate(chosen.several(0, 2)):
            shape = each.among("MMRC")
            lines.append(f"const auto x{k} = copy({self.expression(each, shape, 2)});")
            self.names[shape] += [f"x{k}"] * 3
        for each in chosen.several(0, 2):
            lines.append(self.fill(each, each.among(STATEMENTS), 2))
        return [*lines, f"return u + {self.expression(chosen.part(), 'M', 2)};"]


def write(chosen: Choices, name: str) -> tuple[str, str]:
    """The kernel, and the call that checks it."""
    body = "\n  ".join(Writer().body(chosen)).replace("{{", "{").replace("}}", "}")
    return (
        f"[[cuke::kernel]] matrix {name}(PARAMETERS) {{\n  {body}\n}}\n",
        f"check({name})",
    )
