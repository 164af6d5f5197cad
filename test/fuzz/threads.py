"""Random thread kernels that keep the rules of docs/threads.md.

Numbers are unsigned, so that every order of atomics gives the same bits.
"""

from choices import Choices

VARIABLES = ["x", "y", "z"]
# What is the same in all threads of a block, in those of a warp, and in none.
OF_BLOCK = ["steps", "t.block_idx.x", "3u", "t.block_dim.x", "unsigned(in.size())"]
OF_WARP = ["t.warp()", "(t.warp() + steps)"]
OF_THREAD = [
    *VARIABLES * 2,
    "me",
    "t.lane()",
    "in[id % in.size()]",
    "in[x % in.size()]",
]
OPERATORS = [
    "({} + {})",
    "({} * {})",
    "({} ^ {})",
    "({} - {})",
    "({} >> {} % 8)",
    "std::min({}, {})",
]
WARP_OPERATIONS = [
    *["t.warp_sum({})", "t.warp_max({})", "t.warp_min({})", "t.warp_product({} | 1)"],
    *[
        "t.warp_ballot({} % 3 == 0)",
        "t.warp_any({} % 7 == 0)",
        "t.warp_all({} % 7 != 0)",
    ],
    *["t.shuffle({}, y % 32)", "t.shuffle_down({}, 3)", "t.shuffle_up({}, steps)"],
    *[
        "t.shuffle_xor({}, 17)",
        "t.warp_inclusive_sum({})",
        "unsigned(t.warp_sum(float({} % 64)))",
    ],
]


def value(chosen: Choices, depth: int = 2) -> str:
    if depth == 0 or not chosen.one_in(2):
        return chosen.among(OF_THREAD + OF_BLOCK)
    return chosen.among(OPERATORS).format(
        *(value(chosen.part(), depth - 1) for _ in range(2))
    )


def alone(chosen: Choices) -> list[str]:
    """A statement that waits for no other thread."""
    target, given = chosen.among(VARIABLES), value(chosen.part())
    return [
        chosen.among(
            [
                f"{target} += {given};",
                f"{target} = {given};",
                f"if ({value(chosen.part())} % 3 == 0) {target} ^= {given};",
                f"for (unsigned k = {target} % 4; k > 0; --k) {target} = {target} * 5 + {given};",
                f"for (std::size_t k = id; k < in.size(); k += all) {target} += in[k] * {given};",
                f"std::atomic_ref(bins[{target} % bins.size()]).fetch_add({given});",
                f"own[{target} % 4] += {given};",
            ]
        )
    ]


def in_warp(chosen: Choices) -> list[str]:
    if not chosen.one_in(2):
        return alone(chosen)
    operation = chosen.among(WARP_OPERATIONS).format(value(chosen.part(), 1))
    return [f"{chosen.among(VARIABLES)} += {operation};"]


def nested(head: str, body: list[list[str]]) -> list[str]:
    return [f"{head} {{", *(f"  {line}" for lines in body for line in lines), "}"]


def in_block(chosen: Choices, depth: int) -> list[str]:
    form = chosen.below(8)
    if form in (3, 4):
        source = chosen.among(["me + 1", "live - 1 - me", "y", "0", "me ^ 1", "me * 3"])
        taken = f"{chosen.among(VARIABLES)} += board[({source}) % live];"
        return [f"board[me] = {value(chosen.part())};", "t.sync();", taken, "t.sync();"]
    if form == 5:
        heads = [f"if ({each} % 2 == 0)" for each in OF_WARP]
        heads += [f"for (unsigned j = 0; j < {each} % 3; ++j)" for each in OF_WARP]
        heads += [f"if ({value(chosen.part())} % 3 != 0)", "if (me < 40)"]
        # Lanes that skip a warp operation must wait at a barrier.
        return [
            *nested(
                chosen.among(heads), [in_warp(each) for each in chosen.several(1, 2)]
            ),
            "t.sync();",
        ]
    if form >= 6 and depth > 0:
        same = chosen.among(OF_BLOCK)
        heads = [f"for (unsigned i = 0; i < {same} % 4; ++i)", f"if ({same} % 2)"]
        heads.append("for (unsigned gap = t.block_dim.x / 16; gap > 0; gap /= 2)")
        return nested(
            chosen.among(heads),
            [in_block(each, depth - 1) for each in chosen.several(1, 2)],
        )
    return in_warp(chosen)


def write(chosen: Choices, name: str) -> tuple[str, str]:
    """The kernel, and the call that checks it."""
    threads = chosen.among(["64", "width", "32", "96", "33", "7"])
    early = chosen.one_in(4)
    body = [
        "const unsigned me = t.thread_idx.x, id = t.global_x(), all = t.grid_dim.x * t.block_dim.x;",
        f"const unsigned live = t.block_dim.x{' - t.block_dim.x / 3' if early else ''};",
        "auto board = t.shared<unsigned, 128>();",
        "unsigned x = in[id % in.size()], y = me * 7, z = 1, own[4] = {};",
        *(["if (me >= live) return;"] if early else []),
        *(line for each in chosen.several(1, 4) for line in in_block(each, 2)),
        "out[id] = x + 31 * y + 977 * z + own[x % 4];",
    ]
    launch = nested(f"cuke::launch({{blocks, {threads}}}, [&](cuke::thread t)", [body])
    launch[-1] += ");"
    return "\n".join(
        nested(f"[[cuke::kernel]] void {name}(PARAMETERS)", [launch])
    ) + "\n", f"check({name})"
