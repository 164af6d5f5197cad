"""Times knowledge-graph score functions under cuke and PyTorch."""

import argparse
import inspect
import itertools
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import geometric_mean

import numpy as np
import peers
import torch
from peers import processor_name
from presenting import markdown, shown
from tensor_speed import HERE, INCLUDE, agree
from torch import Tensor

ENTITIES, RELATIONS, DIM = 50_000, 50, 512
# PyTorch gathers a matrix for each triple, so it takes this many at a time.
CHUNK = 512
Function = Callable[..., Tensor]
Arrays = dict[str, np.ndarray]


def trans_e(E: Tensor, R: Tensor, h: Tensor, r: Tensor, t: Tensor) -> Tensor:
    return E[h] - E[t] + R[r]


def trans_h(E: Tensor, R: Tensor, W: Tensor, h: Tensor, r: Tensor, t: Tensor) -> Tensor:
    gap, normal = E[h] - E[t], W[r]
    return gap + R[r] - (normal * gap).sum(1, keepdim=True) * normal


def trans_r(E: Tensor, R: Tensor, M: Tensor, h: Tensor, r: Tensor, t: Tensor) -> Tensor:
    return torch.bmm((E[h] - E[t]).unsqueeze(1), M[r]).squeeze(1) + R[r]


def trans_f(E: Tensor, R: Tensor, h: Tensor, r: Tensor, t: Tensor) -> Tensor:
    head, relation, tail = E[h], R[r], E[t]
    return ((head + relation) * tail + (tail - relation) * head).sum(1)


def rescal(E: Tensor, M: Tensor, h: Tensor, r: Tensor, t: Tensor) -> Tensor:
    return (torch.bmm(E[h].unsqueeze(1), M[r]).squeeze(1) * E[t]).sum(1)


FUNCTIONS: list[Function] = [trans_e, trans_h, trans_r, trans_f, rescal]


def make_arrays(batch: int, relations: np.ndarray, dim: int) -> Arrays:
    random = np.random.default_rng(1)
    count = max(RELATIONS, int(relations.max()) + 1)
    shapes = {"E": [ENTITIES], "R": [count], "W": [count], "M": [count, dim]}
    arrays = {
        name: random.random((*shape, dim), "f4") - 0.5 for name, shape in shapes.items()
    }
    heads, tails = random.integers(ENTITIES, size=(2, batch), dtype="i4")
    return arrays | {"h": heads, "r": relations.astype("i4"), "t": tails}


def draw_relations(batch: int, skewed: bool) -> np.ndarray:
    """Skewed ones follow Zipf's law."""
    weights = 1 / np.arange(1, RELATIONS + 1) if skewed else np.ones(RELATIONS)
    return np.random.default_rng(2).choice(RELATIONS, batch, p=weights / weights.sum())


def arguments_of(function: Function, arrays: Arrays) -> list[np.ndarray]:
    return [arrays[name] for name in inspect.signature(function).parameters]


def run_cuke(
    program: Path, name: str, arguments: list[np.ndarray]
) -> tuple[peers.Run, np.ndarray]:
    with tempfile.TemporaryDirectory() as folder:
        for position, array in enumerate(arguments):
            np.save(Path(folder, str(position)), array)
        runs = [peers.run(program, [name, folder]) for _ in range(2)]
        best = min(runs, key=lambda run: run.printed["seconds"])
        return best, np.load(Path(folder, "result.npy"))


def time_torch(
    function: Function, arguments: list[np.ndarray], chunk: int, wanted: np.ndarray
) -> float:
    tables = [torch.from_numpy(array) for array in arguments[:-3]]
    triples = [torch.from_numpy(array).long().split(chunk) for array in arguments[-3:]]
    parts = list(zip(*triples, strict=True))
    for _ in range(3):  # TorchScript optimizes after two calls.
        function(*tables, *parts[0])
    times: list[float] = []
    while sum(times) < 0.5:
        start = time.perf_counter()
        results = [function(*tables, *part) for part in parts]
        result = torch.cat(results) if len(results) > 1 else results[0]
        times.append(time.perf_counter() - start)
    if not agree(result.numpy(), wanted):
        raise SystemExit("PyTorch and cuke disagree")
    return min(times)


def scores_table(program: Path, batches: list[int]) -> str:
    rows, leads = [], []
    for function in FUNCTIONS:
        rivals = [torch.jit.script(function), torch.compile(function, dynamic=False)]
        for batch, skewed in itertools.product(batches, [False, True]):
            arrays = make_arrays(batch, draw_relations(batch, skewed), DIM)
            arguments = arguments_of(function, arrays)
            run, result = run_cuke(program, function.__name__, arguments)
            own = run.printed["seconds"]
            chunk = CHUNK if any(array.ndim == 3 for array in arguments) else batch
            leads.append(
                [time_torch(f, arguments, chunk, result) / own for f in rivals]
            )
            rows.append(
                [function.__name__, str(batch), "skewed" if skewed else "uniform"]
            )
            rows[-1] += [shown(1e3 * own, ".3g"), *(shown(x, ".1f") for x in leads[-1])]
            print(*rows[-1], flush=True)
    means = [shown(geometric_mean(each), ".1f") for each in zip(*leads, strict=True)]
    titles = ["Function", "Batch", "Relations", "cuke, ms"]
    titles += ["Against TorchScript", "Against `torch.compile`"]
    return markdown(titles, [*rows, ["Geometric mean", "", "", "", *means]])


def working_memory(program: Path, batch: int) -> str:
    arrays = make_arrays(batch, draw_relations(batch, False), DIM)
    arguments = arguments_of(trans_r, arrays)
    run, result = run_cuke(program, "trans_r", arguments)
    extra = run.printed["peak_bytes"] - sum(a.nbytes for a in [*arguments, result])
    return (
        f"At batch {batch}, the process that runs trans_r needs {extra / 1e6:.0f} MB "
        "beyond its inputs and output.\n"
    )


def cost_of_inspection(program: Path, batch: int) -> str:
    dim = 64
    arguments = arguments_of(trans_r, make_arrays(batch, np.arange(batch), dim))
    inspected, direct = (
        run_cuke(program, name, arguments)[0].printed["seconds"]
        for name in ("trans_r", "trans_r_in_order")
    )
    return (
        f"With {batch} relations that each occur once, at dimension {dim}, trans_r takes "
        f"{inspected / direct:.2f} times as long as a form with no index to inspect.\n"
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="test/bench/score-speed", description=__doc__)
    parser.add_argument("--batches", nargs="+", type=int, default=[1024, 4096, 16384])
    options = peers.parse_options(parser, runs=None, write="for the tables")
    if any(batch < 1 or batch % CHUNK for batch in options.batches):
        parser.error(f"a batch must be a positive multiple of {CHUNK}")
    cuke = [*peers.commands_for("cuke", "", options.prefix.resolve())[0], INCLUDE]
    with tempfile.TemporaryDirectory() as scratch:
        program = peers.build(cuke, HERE / "scores.cpp", Path(scratch, "scores"))
        parts = [
            "# Measured speed of score functions\n",
            (
                f"Written by `test/bench/score-speed` on {peers.CORES} cores of "
                f"{processor_name()}, at dimension {DIM} with {RELATIONS} relations. "
                "[performance.md](performance.md#score-functions) gives the method.\n"
            ),
            scores_table(program, options.batches),
            working_memory(program, max(options.batches)),
            cost_of_inspection(program, max(options.batches)),
        ]
    print("", *parts, sep="\n")
    if options.write:
        options.write.write_text("\n".join(parts))


if __name__ == "__main__":
    main()
