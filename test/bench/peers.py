"""Builds and runs a workload under cuke and under each of its peers."""

import argparse
import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
WORKLOADS = HERE.parent / "workloads"
# Peers round as they like, and a sum of floats has few digits.
TOLERANCE = 1e-3
AUTOMATIC = ["clang", "polly", "gcc"]
PEERS = ["plain", *AUTOMATIC, "expert"]
CLANG = ["clang++-19", "-std=c++20", "-w"]
FASTEST = [*CLANG, "-O3", "-march=native", "-ffast-math", "-fveclib=libmvec"]
POLLY = ["", "-parallel", "-omp-backend=LLVM", "-vectorizer=stripmine"]
POLLY += ["-invariant-load-hoisting", "-process-unprofitable"]
CORES = len(os.sched_getaffinity(0))


@dataclass
class Run:
    printed: dict[str, float]
    peak_bytes: int


def processor_name() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return model[1] if model else "an unnamed processor"


def parse_options(
    parser: argparse.ArgumentParser, runs: int | None, write: str, folder: bool = False
) -> argparse.Namespace:
    """Adds what all benchmarks take, and checks it before anything is measured.

    `runs` is the default of --runs, or None for no such option. `write` is the
    help of --write, which names a file, or else a `folder`.
    """
    if runs:
        parser.add_argument(
            "--runs", type=int, default=runs, help="the best of this many counts"
        )
    parser.add_argument(
        "--prefix", type=Path, default=ROOT / "build", help="where cuke is"
    )
    parser.add_argument(
        "--write", type=Path, metavar="FOLDER" if folder else "FILE", help=write
    )
    options = parser.parse_args()
    if runs and options.runs < 1:
        parser.error("--runs must be positive")
    if not (options.prefix / "lib/libcuke.so").exists():
        parser.error(f"'{options.prefix}' has no lib/libcuke.so")
    if path := options.write:
        if folder and not path.is_dir():
            parser.error("--write needs a folder that exists")
        if not folder and (path.is_dir() or not path.parent.is_dir()):
            parser.error("--write needs a file in a folder that exists")
    return options


def library(folder: Path, name: str) -> list[str]:
    return [f"-L{folder}", f"-Wl,-rpath,{folder}", f"-l{name}"]


def commands_for(peer: str, workload: str, prefix: Path) -> list[list[str]]:
    """The ways to compile as this peer. The fastest of them stands for it."""
    if peer == "plain":
        return [[*CLANG, "-O2"]]
    if peer == "clang":
        return [FASTEST]
    if peer == "polly":
        polly = [*FASTEST, "-fopenmp", *(f"-mllvm=-polly{flag}" for flag in POLLY)]
        # A call of memset hides a product of matrices from Polly.
        return [polly, [*polly, "-mllvm=-disable-loop-idiom-all"]]
    if peer == "gcc":
        threads = f"-ftree-parallelize-loops={CORES}"
        return [["g++", "-std=c++20", "-w", "-Ofast", "-march=native", threads]]
    if peer == "expert":
        # The build of OpenBLAS that shares OpenMP's threads.
        query = [*CLANG, "-print-file-name=openblas-openmp"]
        blas = Path(subprocess.check_output(query, text=True).strip())
        chosen = [
            "-include",
            str(HERE / "experts/all.h"),
            f"-DEXPERT=expert::{workload}",
        ]
        return [[*FASTEST, *chosen, "-fopenmp", "-lomp", *library(blas, "openblas")]]
    plugin = [f"-fplugin={prefix}/lib/libcuke.so", *library(prefix / "lib", "cuke_rt")]
    return [[*CLANG, "-O2", *plugin]]


def build(command: list[str], source: Path, program: Path) -> Path:
    subprocess.run([command[0], source, *command[1:], "-o", program], check=True)
    return program


def run(program: Path, arguments: list[str]) -> Run:
    environment = {**os.environ, "CUKE_DEVICE": "cpu"}
    with subprocess.Popen(
        [program, *arguments], stdout=subprocess.PIPE, text=True, env=environment
    ) as process:
        assert process.stdout
        lines = [line.split() for line in process.stdout]
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{program.name} failed: {os.waitstatus_to_exitcode(status)}")
    return Run({name: float(value) for name, value in lines}, usage.ru_maxrss * 1024)
