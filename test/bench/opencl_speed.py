"""Times the streaming workloads on PoCL, under cuke and written by hand."""

import argparse
import math
import os
import shutil
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import peers
from peers import TOLERANCE, WORKLOADS, processor_name
from presenting import markdown, shown

HERE = peers.HERE / "opencl"
NAMES = ["saxpy", "dot", "elementwise_chain", "black_scholes"]
TWIN_LANES = {"element": 1, "vector": 16}
FORMS = ["cuke", *TWIN_LANES]


def build_form(prefix: Path, scratch: Path, name: str, form: str) -> None:
    if form == "cuke":
        command = peers.commands_for("cuke", name, prefix)[0]
        command.append("-fplugin-arg-cuke-targets=opencl")
    else:
        command = [*peers.CLANG, "-O2", "-lOpenCL", f"-DEXPERT=twin::{name}"]
        command += ["-include", f"{HERE}/twins.h", f'-DTWINS="{HERE}/twins.cl"']
        command.append(f"-DLANES={TWIN_LANES[form]}")
    peers.build(command, WORKLOADS / f"{name}.cpp", scratch / f"{name}.{form}")


def run(program: Path, *arguments: str, **variables: str) -> dict[str, float]:
    variables |= {"CUKE_DEVICE": "opencl", "CUKE_OPENCL_DEVICE": "Portable"}
    variables["CUKE_CACHE_DIR"] = f"{program.parent}/caches/cuke"
    variables["POCL_CACHE_DIR"] = f"{program.parent}/caches/pocl"
    printed = subprocess.check_output(
        [program, *arguments], text=True, env=os.environ | variables
    )
    return {key: float(value) for key, value in map(str.split, printed.splitlines())}


def speed_rows(name: str, runs: int, scale: str, scratch: Path) -> list[list[str]]:
    """For the kernels alone, and for the whole call."""
    clock = {"LD_PRELOAD": f"{scratch}/clock.so"}
    rows = []
    for key, variables in (("kernel_seconds", clock), ("seconds", {})):
        # Taking turns spreads the machine's moods evenly.
        found = [
            run(scratch / f"{name}.{form}", f"--scale={scale}", **variables)
            for form in FORMS * runs
        ]
        wanted = found[0]["checksum"]
        if any(
            not math.isclose(wanted, each["checksum"], rel_tol=TOLERANCE)
            for each in found
        ):
            raise SystemExit(f"{name}: cuke and its twins disagree")
        own, *twins = (
            min(each[key] for each in found[first :: len(FORMS)])
            for first in range(len(FORMS))
        )
        times = [shown(1e3 * seconds, ".3g") for seconds in (own, *twins)]
        rows.append([name, *times, shown(own / min(twins))])
        print(key, *rows[-1], flush=True)
    return rows


def first_call_row(name: str, runs: int, scratch: Path) -> list[str]:
    def seconds(is_cold: bool) -> float:
        if is_cold:
            shutil.rmtree(scratch / "caches")
        start = time.perf_counter()
        run(scratch / f"{name}.cuke", "--size=small", "--once")
        return time.perf_counter() - start

    cold, warm = (min(seconds(cold) for _ in range(runs)) for cold in (True, False))
    return [
        name,
        shown(1e3 * cold, ".0f"),
        shown(1e3 * warm, ".0f"),
        shown(warm / cold, ".3f"),
    ]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="test/bench/opencl-speed", description=__doc__
    )
    parser.add_argument("names", nargs="*", metavar="WORKLOAD", help=", ".join(NAMES))
    parser.add_argument("--scale", default="1", help="times the usual work")
    options = peers.parse_options(parser, runs=15, write="such as docs/opencl-speed.md")
    if unknown := set(options.names) - set(NAMES):
        parser.error(f"no workload is called '{min(unknown)}'")
    return options


def main() -> None:
    options = parse_arguments()
    names, runs, prefix = options.names or NAMES, options.runs, options.prefix.resolve()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        shared = [
            *peers.CLANG,
            "-O2",
            "-shared",
            "-fPIC",
            "-Wl,--no-as-needed",
            "-lOpenCL",
        ]
        peers.build(shared, HERE / "kernel_clock.cpp", scratch / "clock.so")
        programs = [(name, form) for name in names for form in FORMS]
        with ThreadPoolExecutor(peers.CORES) as pool:
            list(
                pool.map(
                    partial(build_form, prefix, scratch), *zip(*programs, strict=True)
                )
            )
        speeds = [speed_rows(name, runs, options.scale, scratch) for name in names]
        starts = [first_call_row(name, runs, scratch) for name in names]

    titles = ["Workload", "cuke", "By element", "By vector", "cuke over the better"]
    parts = [
        "# Measured speed of OpenCL\n",
        (
            "Written by `test/bench/opencl-speed`. Times are in ms, the best of "
            f"{runs} runs on PoCL, on {peers.CORES} cores of {processor_name()}. "
            "Each workload has two twins in `test/bench/opencl`, written in OpenCL C with "
            "an element or a vector of 16 for each work-item. They must give cuke's checksum.\n"
        ),
        "## The kernels alone\n",
        markdown(titles, (kernels for kernels, _ in speeds)),
        "## Whole calls\n",
        "The arrays start and end in the host's memory.\n",
        markdown(titles, (calls for _, calls in speeds)),
        "## The first call\n",
        (
            "A whole process that makes one small call, when cuke's cache and PoCL's "
            "are empty, and when an earlier run has filled them.\n"
        ),
        markdown(["Workload", "Cold", "Warm", "Ratio"], starts),
    ]
    print("", *parts, sep="\n")
    if options.write:
        options.write.write_text("\n".join(parts))


if __name__ == "__main__":
    main()
