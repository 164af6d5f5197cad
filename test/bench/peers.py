"""Builds and runs a workload under cuke and under each of its peers."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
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
