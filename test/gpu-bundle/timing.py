"""Times the workloads and their peers, one at a time, and checks their answers.

On sim every step runs too, at the small sizes, and the times are thrown away.
"""

import json
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from building import binary
from checking import (
    GPU_SECONDS,
    calls_by_device,
    compare_checksums,
    count_device_calls,
    run_on,
    run_plain,
)
from programs import THREAD_WORKLOADS, Program
from report import CUKE_ON_CPU, CUKE_ON_GPU
from results import Card, Timing, Work
from session import ROOT, Failed, NotPassed, Output, Session, Skipped

CARD = Path("peers/card.cu")
LIBRARIES = {"cublas": "cuBLAS", "cub": "CUB", "cuda": "CUDA twin"}
# Long sums of floats, in another order.
CHECKSUM_TOLERANCE = 1e-4
PEER_TOLERANCE = 1e-3


def find_cuda_peers(workloads: Iterable[Program]) -> dict[Path, Program]:
    """Each peer's source, and its workload."""
    candidates = {
        Path(
            THREAD_WORKLOADS if each.has_twin else "peers", library, f"{each.name}.cu"
        ): each
        for each in workloads
        for library in LIBRARIES
    }
    return {path: each for path, each in candidates.items() if (ROOT / path).exists()}


def measure_card(session: Session) -> None:
    said = session.execute(binary(session, CARD), limit=GPU_SECONDS)
    session.results.card = Card(said.word("name"), said.number("copy_bytes_per_second"))


def require_close(error: float) -> None:
    if not error <= PEER_TOLERANCE:
        raise Failed(f"its result is off by {error:.2g} of the wanted one's norm")


@dataclass
class Timer:
    session: Session

    def __post_init__(self) -> None:
        self.on_gpu = self.session.device == "cuda"
        self.size = "--size=large" if self.on_gpu else "--size=small"
        self.wanted: dict[str, Output] = {}
        self.uses_device: set[str] = set()

    def saved_call(self, name: str) -> Path:
        return self.session.scratch / "calls" / name

    def keep(self, timing: Timing) -> None:
        if self.on_gpu:
            self.session.results.timings.append(timing)

    def run(self, device: str, workload: Program, *arguments: str) -> Output:
        # Tracing would add to the times.
        trace = "--once" in arguments
        got = run_on(self.session, device, workload, self.size, *arguments, trace=trace)
        compare_checksums(self.wanted[workload.title], got, CHECKSUM_TOLERANCE)
        return got

    def prepare(self, workload: Program) -> str:
        """Does what is not timed, so several workloads may be here at once."""
        name, session = workload.title, self.session
        self.saved_call(name).mkdir(parents=True)
        arguments = self.size, "--once", f"--save={self.saved_call(name)}"
        if workload.has_twin:  # Fibers would take minutes at the large sizes.
            wanted = run_on(session, "cpu", workload, *arguments)
        else:
            wanted = run_plain(session, workload, *arguments)
        self.wanted[name] = wanted
        work = Work(wanted.number("bytes"), wanted.number("flops"))
        session.results.work[name] = work
        work.auto_chose = "".join(calls_by_device(self.run("auto", workload, "--once")))
        traced = self.run(session.device, workload, "--once")
        if calls_by_device(traced)[session.device]:
            self.uses_device.add(name)
        return count_device_calls(session.device, workload, traced)

    def time_on_device(self, workload: Program) -> None:
        if workload.title not in self.uses_device:
            raise Skipped("it has no device code")
        got = self.run(self.session.device, workload, "--resident")
        seconds = got.number("seconds"), got.number("resident_seconds")
        self.keep(Timing(workload.title, CUKE_ON_GPU, *seconds))

    def time_on_cpu(self, workload: Program) -> None:
        seconds = self.run("cpu", workload).number("seconds")
        self.keep(Timing(workload.title, CUKE_ON_CPU, seconds, None))

    def time_cuda_peer(self, source: Path, workload: Program) -> None:
        if not self.on_gpu:
            raise Skipped("it needs a GPU")
        peer, call = binary(self.session, source), self.saved_call(workload.title)
        got = self.session.execute(peer, call, limit=GPU_SECONDS)
        require_close(got.number("error"))
        seconds = got.number("seconds"), got.number("resident_seconds")
        self.keep(Timing(workload.title, LIBRARIES[source.parent.name], *seconds))

    def time_pytorch(self, workloads: list[Program]) -> None:
        """In one process, since PyTorch takes seconds to start."""
        if not find_spec("torch"):
            raise Skipped("torch cannot be imported")
        command = [sys.executable, "-B", "peers/pytorch/measure.py"]
        command.append("cuda" if self.on_gpu else "cpu")
        calls = [self.saved_call(each.title) for each in workloads]
        try:
            self.keep_pytorch(self.session.execute(*command, *calls).stdout)
        except NotPassed as ending:
            self.keep_pytorch(ending.stdout)
            raise

    def keep_pytorch(self, stdout: str) -> None:
        for line in stdout.splitlines():
            if line.startswith("{") and line.endswith("}"):
                self.keep_pytorch_line(line)

    def keep_pytorch_line(self, line: str) -> None:
        said = json.loads(line)
        name, implementation = said["workload"], f"PyTorch {said['mode']}"

        def keep_if_right() -> None:
            if "exception" in said:
                raise Failed(said["exception"])
            require_close(said["error"])
            seconds = said["seconds"], said["resident_seconds"]
            self.keep(Timing(name, implementation, *seconds))

        self.session.check(name, implementation, keep_if_right)
