"""Times thread kernels under cuke and PoCL, and counts their CUDA instructions."""

import argparse
import math
import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import geometric_mean

import cubins
import peers
from peers import ROOT, TOLERANCE, WORKLOADS, processor_name
from presenting import markdown, shown

HERE = peers.HERE / "threads"
NAMES = sorted(path.stem for path in HERE.glob("*.cpp"))
TWIN_FLAGS = [f"-I{ROOT}/test/gpu-bundle/peers", f"-I{WORKLOADS}"]


def build_example(name: str, cuke: list[str], scratch: Path) -> None:
    options = ["targets=cpu"]
    if cubins.NVCC:
        options = ["targets=cpu,cuda", f"cuda-arch={cubins.ARCHITECTURE}"]
        options.append(f"dump-cuda={scratch}/{name}.cu")
    flags = [f"-fplugin-arg-cuke-{option}" for option in options]
    peers.build([*cuke, *flags], HERE / f"{name}.cpp", scratch / name)


def best_seconds(commands: list[list[Path]], runs: int) -> list[float]:
    """Taking turns spreads the machine's moods evenly."""
    times = [
        peers.run(program, [*map(str, words)]).printed["seconds"]
        for program, *words in commands * runs
    ]
    return [min(times[first :: len(commands)]) for first in range(len(commands))]


def time_example(name: str, runs: int, scratch: Path) -> list[float]:
    """Of cuke and of PoCL, whose program fails unless it gets cuke's result."""
    call = scratch / "call"
    call.mkdir()
    peers.run(scratch / name, ["--once", f"--save={call}"])
    twin = [scratch / "opencl", HERE / f"opencl/{name}.cl", call]
    seconds = best_seconds([[scratch / name], twin], runs)
    shutil.rmtree(call)
    print(name, *(f"{1e3 * took:.2f} ms" for took in seconds), flush=True)
    return seconds


def cpu_table(names: list[str], runs: int, scratch: Path) -> str:
    host = [*peers.CLANG, "-O2", "-lOpenCL"]
    peers.build(host, HERE / "opencl/host.cpp", scratch / "opencl")
    times = {name: time_example(name, runs, scratch) for name in names}
    rows = [
        [name, shown(1e3 * own, ".3g"), shown(1e3 * pocl, ".4g"), shown(pocl / own)]
        for name, (own, pocl) in times.items()
    ]
    mean = geometric_mean(pocl / own for own, pocl in times.values())
    return markdown(
        ["Kernel", "cuke, ms", "PoCL, ms", "Against PoCL"],
        [*rows, ["Geometric mean", "", "", shown(mean)]],
    )


def against_loop(cuke: list[str], runs: int, scratch: Path) -> str:
    forms = [
        scratch / "saxpy",
        peers.build(cuke, WORKLOADS / "saxpy.cpp", scratch / "loop"),
    ]
    sums = [peers.run(form, ["--once"]).printed["checksum"] for form in forms]
    if not math.isclose(sums[0], sums[1], rel_tol=TOLERANCE):
        raise SystemExit("saxpy: its two forms disagree")
    # Both are bound by memory, whose speed drifts by more than they differ.
    turns = 5 * runs
    threads, loop = best_seconds([[form] for form in forms], turns)
    return (
        f"saxpy takes {1e3 * threads:.3g} ms as threads and {1e3 * loop:.3g} ms as a "
        f"loop, in the best of {turns} runs: {threads / loop:.2f} times as long.\n"
    )


def cuda_row(name: str, scratch: Path) -> list[str]:
    own = cubins.measure(scratch / f"{name}.cu", [], scratch / f"{name}.own")
    twin = cubins.measure(
        HERE / f"cuda/{name}.cu", TWIN_FLAGS, scratch / f"{name}.twin"
    )
    print(name, own, twin, sep="\n  ", flush=True)
    row = [name]
    for ours, theirs in (
        (own.instructions, twin.instructions),
        (own.most_registers, twin.most_registers),
    ):
        row += [str(ours), str(theirs), shown(ours / theirs)]
    matrices = "yes" if own.multiplies_matrices else "no"
    return [*row, matrices if twin.multiplies_matrices else ""]


def cuda_parts(names: list[str], scratch: Path) -> list[str]:
    if not cubins.NVCC:
        return ["Not measured, since nvcc is not installed.\n"]
    with ThreadPoolExecutor(peers.CORES) as pool:
        rows = list(pool.map(lambda name: cuda_row(name, scratch), names))
    titles = ["Kernel", "Instructions", "Twin's", "Ratio"]
    titles += ["Registers", "Twin's", "Ratio", "Matrix instructions"]
    method = (
        f"nvcc compiles cuke's CUDA and a hand-written twin for `{cubins.ARCHITECTURE}`. "
        "An example with several launches counts the sum of their instructions, and "
        "the most registers that one takes. Padding and cuke's inspectors are left out. "
        "These are no times: [the GPU bundle](gpu-bundle.md) measures those.\n"
    )
    return [method, markdown(titles, rows)]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="test/bench/thread-speed", description=__doc__
    )
    parser.add_argument("names", nargs="*", metavar="KERNEL", help=", ".join(NAMES))
    parser.add_argument("--only", choices=["cpu", "cuda"], help="one of the tables")
    options = peers.parse_options(parser, runs=3, write="such as docs/thread-speed.md")
    if unknown := set(options.names) - set(NAMES):
        parser.error(f"no kernel is called '{min(unknown)}'")
    return options


def main() -> None:
    options = parse_arguments()
    names, runs = options.names or NAMES, options.runs
    cuke = peers.commands_for("cuke", "", options.prefix.resolve())[0]
    cuke.append(f"-I{ROOT}/runtime/include")
    parts = [
        "# Measured speed of thread kernels\n",
        (
            "Written by `test/bench/thread-speed`, for the programs in "
            "`examples/threads`. Their sizes and twins are in `test/bench/threads`.\n"
        ),
    ]
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        with ThreadPoolExecutor(peers.CORES) as pool:
            list(pool.map(lambda name: build_example(name, cuke, scratch), names))
        if options.only != "cuda":
            method = (
                f"The best of {runs} runs on {peers.CORES} cores of {processor_name()}. "
                "Each twin in OpenCL C has the same algorithm, work-groups and inputs, "
                "and must give the same result: exactly for integers, and to 1e-5 of "
                "its norm for floats. cuke's time is the whole call's. PoCL's is that "
                "of the kernels alone, already built and with their buffers in place.\n"
            )
            parts += ["## On the CPU\n", method, cpu_table(names, runs, scratch)]
            if "saxpy" in names:
                parts.append(against_loop(cuke, runs, scratch))
        if options.only != "cpu":
            parts += ["## On CUDA\n", *cuda_parts(names, scratch)]
    print("", *parts, sep="\n")
    if options.write:
        options.write.write_text("\n".join(parts))


if __name__ == "__main__":
    main()
