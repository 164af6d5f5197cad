"""Times tensor programs under cuke and its peers, and checks their answers."""

import argparse
import math
import sys
import tempfile
import time
from pathlib import Path
from statistics import geometric_mean

import numpy as np
import peers
from peers import ROOT, TOLERANCE, WORKLOADS, processor_name
from presenting import markdown, shown

HERE = peers.HERE / "tensors"
INCLUDE = f"-I{ROOT}/runtime/include"
RIVALS = {"eigen": "Eigen", "numpy": "NumPy", "torch": "`torch.compile`"}
# The shape of each argument.
PROGRAMS: dict[str, list[tuple[int, ...]]] = {
    "chain": [(10_000_000,)] * 3,
    "softmax": [(8192, 1000)],
    "layer_norm": [(16384, 768), (768,), (768,)],
    "perceptron": [(2048, 512), (512, 1024), (1024,), (1024, 256), (256,)],
    "nearest": [(8192, 32), (256, 32)],
    "stencil": [(2000, 2000)],
    "filter_sum": [(20_000_000,)],
    "attention": [(16, 512, 64)] * 3,
}
FORMS = sorted({path.stem for path in (HERE / "forms").iterdir()} - {"common"})


def agree(got: np.ndarray, wanted: np.ndarray) -> bool:
    error = np.linalg.norm(got.astype(float) - wanted)
    return got.shape == wanted.shape and bool(
        error <= TOLERANCE * np.linalg.norm(wanted)
    )


def time_program(
    name: str, commands: dict[str, list[str]], runs: int, scratch: Path
) -> dict[str, float]:
    folder = scratch / f"{name}.data"
    folder.mkdir()
    random = np.random.default_rng(1)
    for position, shape in enumerate(PROGRAMS[name]):
        np.save(folder / str(position), random.uniform(-1, 1, shape).astype("f4"))
    seconds: dict[str, float] = {}
    wanted = None
    for peer, (program, *words) in [*commands.items()] * runs:
        took = peers.run(Path(program), [*words, name, str(folder)]).printed["seconds"]
        seconds[peer] = min(took, seconds.get(peer, math.inf))
        result = np.load(folder / "result.npy")
        wanted = result if wanted is None else wanted
        if not agree(result, wanted):
            raise SystemExit(f"{name}: {peer} and cuke disagree")
    print(name, {peer: f"{1e3 * took:.2f} ms" for peer, took in seconds.items()})
    return seconds


def programs_table(names: list[str], cuke: list[str], runs: int, scratch: Path) -> str:
    # Its maxima start from infinity.
    eigen = [*peers.FASTEST, "-fno-finite-math-only", INCLUDE, "-I/usr/include/eigen3"]
    commands = {
        "cuke": [str(peers.build(cuke, HERE / "programs.cpp", scratch / "cuke"))],
        "eigen": [str(peers.build(eigen, HERE / "eigen.cpp", scratch / "eigen"))],
    }
    for peer in "numpy", "torch":
        commands[peer] = [sys.executable, str(HERE / "in_python.py"), peer]
    times = {name: time_program(name, commands, runs, scratch) for name in names}
    leads = {
        name: [seconds[peer] / seconds["cuke"] for peer in RIVALS]
        for name, seconds in times.items()
    }
    rows = [
        [name, shown(1e3 * times[name]["cuke"], ".3g"), *map(shown, leads[name])]
        for name in names
    ]
    means = map(geometric_mean, zip(*leads.values(), strict=True))
    return markdown(
        ["Program", "cuke, ms", *(f"Against {rival}" for rival in RIVALS.values())],
        [*rows, ["Geometric mean", "", *map(shown, means)]],
    )


def form_row(name: str, cuke: list[str], runs: int, scratch: Path) -> list[str]:
    chosen = ["-include", f"{HERE}/forms/{name}.h", f"-DEXPERT=as_tensors::{name}"]
    source = WORKLOADS / f"{name}.cpp"
    built = [
        peers.build(cuke, source, scratch / "loops"),
        peers.build([*cuke, *chosen], source, scratch / "tensors"),
    ]
    printed = [peers.run(program, []).printed for program in built * runs]
    if not math.isclose(*(run["checksum"] for run in printed[:2]), rel_tol=TOLERANCE):
        raise SystemExit(f"{name}: its two forms disagree")
    loops, tensors = (min(run["seconds"] for run in printed[k::2]) for k in (0, 1))
    times = [shown(1e3 * seconds, ".3g") for seconds in (loops, tensors)]
    print(name, times)
    return [name, *times, shown(loops / tensors)]


def include_seconds(scratch: Path, runs: int) -> float:
    source = scratch / "empty.cpp"
    source.write_text("#include <cuke/cuke.h>\nint main() {}\n")
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        peers.build([*peers.CLANG, "-O2", INCLUDE], source, scratch / "empty")
        times.append(time.perf_counter() - start)
    return min(times)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="test/bench/tensor-speed", description=__doc__
    )
    parser.add_argument("--programs", nargs="*", choices=PROGRAMS, default=[*PROGRAMS])
    parser.add_argument("--forms", nargs="*", choices=FORMS, default=FORMS)
    options = peers.parse_options(parser, runs=3, write="for the tables")
    return options


def main() -> None:
    options = parse_arguments()
    cuke = [*peers.commands_for("cuke", "", options.prefix.resolve())[0], INCLUDE]
    parts = [
        "# Measured speed of tensors\n",
        (
            f"Written by `test/bench/tensor-speed`, from the best of {options.runs} runs "
            f"on {peers.CORES} cores of {processor_name()}. "
            "[performance.md](performance.md#tensors) gives the method.\n"
        ),
    ]
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        if options.programs:
            parts.append(programs_table(options.programs, cuke, options.runs, scratch))
        if options.forms:
            rows = [
                form_row(name, cuke, options.runs, scratch) for name in options.forms
            ]
            titles = ["Workload", "As loops, ms", "As tensors, ms", "Against loops"]
            parts.append(markdown(titles, rows))
        took = include_seconds(scratch, options.runs)
    parts.append(
        f"A program that only includes `<cuke/cuke.h>` builds in {took:.2f} s.\n"
    )
    print("", *parts, sep="\n")
    if options.write:
        options.write.write_text("\n".join(parts))


if __name__ == "__main__":
    main()
