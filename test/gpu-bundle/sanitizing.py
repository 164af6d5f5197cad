"""Runs programs under compute-sanitizer."""

import dataclasses
import time
from functools import partial

from building import binary, cuda_tool
from checking import SMALL
from programs import Program
from session import Failed, Session, Skipped

TOOLS = ["memcheck", "racecheck", "synccheck", "initcheck"]
OPTIONS = [
    "--error-exitcode=1",
    "--print-limit=1",
    "--show-backtrace=no",
    # The runtime handles the driver's errors, and some tests provoke them.
    "--report-api-errors=no",
    "--require-cuda-init=no",
]
# Of the time that is left, so that a slow tool cannot crowd out the timings.
SHARE_OF_TIME = 0.3


def sanitize_one(session: Session, tool: str, program: Program) -> None:
    try:
        session.execute(
            cuda_tool("compute-sanitizer"),
            f"--tool={tool}",
            *OPTIONS,
            binary(session, program.source),
            *(SMALL if program.is_workload else []),
            CUKE_DEVICE="cuda",
        )
    except Failed as failure:
        if "Device not supported" in failure.stdout:
            raise Skipped("compute-sanitizer does not support this device") from failure
        said = [line for line in failure.stdout.splitlines() if line.startswith("====")]
        raise Failed("\n    ".join([str(failure), *said[:12]])) from failure


def require_sanitizer(session: Session) -> None:
    cuda_tool("compute-sanitizer")
    if session.device != "cuda":
        raise Skipped("it needs a GPU")


def sanitize(session: Session, programs: list[Program]) -> None:
    if not session.check(
        "all", "compute-sanitizer", lambda: require_sanitizer(session)
    ):
        return
    if left := session.seconds_left():
        deadline = time.monotonic() + SHARE_OF_TIME * left
        session = dataclasses.replace(session, deadline=deadline)

    def passes(job: tuple[str, Program]) -> bool:
        tool, program = job
        return session.check(program, tool, partial(sanitize_one, session, *job))

    # The examples are large, and have nothing that the workloads lack.
    small = [each for each in programs if not each.is_example]
    session.those_that_pass(((tool, each) for tool in TOOLS for each in small), passes)
