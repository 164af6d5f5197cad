"""Builds kernels with and without cuke, and compares them on each device."""

import os
import re
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path

import borders
import idioms
import loops
import tensors
import threads
from choices import Choices, Tree

HERE = Path(__file__).resolve().parent
WRITERS = {
    "loops": loops.write,
    "idioms": idioms.write,
    "borders": borders.write,
    "tensors": tensors.write,
    "threads": threads.write,
}
# The target that each needs, and its settings.
DEVICES = {
    "cpu": ("cpu", {"OMP_NUM_THREADS": "3", "OMP_DYNAMIC": "false"}),
    "avx2": ("cpu", {"OMP_NUM_THREADS": "2", "CUKE_ISA": "avx2"}),
    "sse2": ("cpu", {"OMP_NUM_THREADS": "1", "CUKE_ISA": "sse2"}),
    "sim": ("sim", {}),
    "opencl": ("opencl", {}),
    "opencl-as-gpu": ("opencl", {"CUKE_OPENCL_AS_GPU": "1"}),
    "cuda": ("cuda", {}),
}
COMPILER = "clang++-19"
SECONDS_FOR_KERNEL = 60


@dataclass
class Verdict:
    # Where each failure showed, a device or "build", and what it was.
    failures: dict[str, str] = field(default_factory=dict)
    # The devices on which generated loops ran.
    transformed: set[str] = field(default_factory=set)


class Trouble(Exception):
    """A failure that names no one kernel."""


def program(kind: str, trees: Sequence[Tree]) -> str:
    written = [
        WRITERS[kind](Choices(tree), f"kernel{k}") for k, tree in enumerate(trees)
    ]
    calls = [f'  std::printf("\\n@");\n  {call};\n' for _, call in written]
    kernels = "\n".join(text for text, _ in written)
    return f'#include "{kind}.h"\n\n{kernels}\nint main() {{\n{"".join(calls)}}}\n'


def first_difference(wanted: str, found: str) -> str:
    for plain, other in zip_longest(
        wanted.splitlines(), found.splitlines(), fillvalue=""
    ):
        if plain != other:
            return f"{other!r}, not {plain!r}"
    return "the output ends differently"


def build_digests(folder: Path) -> Path:
    built = folder / "digests.o"
    source = HERE / "Inputs/digests.cpp"
    subprocess.run([COMPILER, "-O2", "-c", source, "-o", built], check=True)
    return built


@dataclass
class Bench:
    prefix: Path
    digests: Path
    devices: Sequence[str]
    flags: Sequence[str]

    def execute(
        self, step: str, command: Sequence[str | Path], kernels: int, **variables: str
    ) -> subprocess.CompletedProcess[str]:
        try:
            done = subprocess.run(
                command,
                capture_output=True,
                errors="replace",
                cwd=self.digests.parent,  # PoCL leaves files there when it fails.
                env=os.environ | variables,
                timeout=SECONDS_FOR_KERNEL * (kernels + 1),
                check=False,
            )
        except subprocess.TimeoutExpired:
            raise Trouble(step, "it does not end") from None
        complaints = [
            line for line in done.stderr.splitlines() if " launches=" not in line
        ]
        if done.returncode or "fault in cuke" in done.stderr:
            cause = next(
                (line for line in complaints if re.search("error|fault", line)), ""
            )
            raise Trouble(step, f"status {done.returncode}: {cause or complaints[-1:]}")
        return done

    def compare(self, kind: str, trees: Sequence[Tree], scratch: Path) -> list[Verdict]:
        source, plain, with_cuke = (
            scratch / name for name in ("kernels.cpp", "plain", "cuke")
        )
        source.write_text(program(kind, trees))
        count, library = len(trees), self.prefix / "lib"
        compiler: list[str | Path] = [
            COMPILER,
            "-std=c++20",
            "-Wno-everything",
            source,
            self.digests,
        ]
        compiler += [
            f"-I{HERE}/Inputs",
            f"-I{HERE.parents[1]}/runtime/include",
            *self.flags,
        ]
        self.execute("plain", [*compiler, "-o", plain], count)
        wanted = self.execute("plain", [plain], count).stdout.split("@")[1:]
        targets = ",".join(sorted({DEVICES[device][0] for device in self.devices}))
        compiler += [
            f"-fplugin={library}/libcuke.so",
            f"-fplugin-arg-cuke-targets={targets}",
        ]
        compiler += [
            f"-L{library}",
            f"-Wl,-rpath,{library}",
            "-lcuke_rt",
            "-o",
            with_cuke,
        ]
        self.execute("build", compiler, count)

        verdicts = [Verdict() for _ in trees]
        for device in self.devices:
            target, variables = DEVICES[device]
            variables = variables | {
                "CUKE_DEVICE": target,
                "CUKE_TRACE": "1",
                "CUKE_CACHE_DIR": "",
            }
            done = self.execute(
                device, [with_cuke], count, POCL_CACHE_DIR=str(scratch), **variables
            )
            for verdict, right, found in zip(
                verdicts, wanted, done.stdout.split("@")[1:], strict=True
            ):
                if right != found:
                    verdict.failures[device] = first_difference(right, found)
            for number in re.findall(
                rf"kernel(\d+) device={target} launches=[1-9]", done.stderr
            ):
                verdicts[int(number)].transformed.add(device)
        return verdicts

    def judge(self, kind: str, trees: Sequence[Tree]) -> list[Verdict]:
        """One file holds all the kernels, unless it fails as a whole."""
        try:
            with tempfile.TemporaryDirectory() as scratch:
                return self.compare(kind, trees, Path(scratch))
        except Trouble as trouble:
            if len(trees) == 1:
                return [Verdict(dict([trouble.args]))]
        half = len(trees) // 2
        return self.judge(kind, trees[:half]) + self.judge(kind, trees[half:])
