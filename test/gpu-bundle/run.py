#!/usr/bin/env python3
"""Checks and times cuke's device code. Run it in a folder that write.py wrote."""

import argparse
import os
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from building import build_cuda, build_program, build_runtime
from checking import check_answer, check_on_opencl, find_opencl
from programs import Program, find_programs
from report import as_json, as_table
from results import Results
from sanitizing import sanitize
from session import ROOT, Session
from timing import CARD, Timer, find_cuda_peers, measure_card

T = TypeVar("T")

# The default, in seconds.
GPU_TIME_LIMIT = 460


def in_parallel(
    session: Session, step: str, items: list[T], action: Callable[[T], str | None]
) -> list[T]:
    """Returns the items that pass."""
    print(f"{step}: {len(items)}", file=sys.stderr)
    return session.those_that_pass(
        items, lambda item: session.check(item, step, partial(action, item))
    )


def in_turn(
    session: Session, step: str, items: list[T], action: Callable[[T], None]
) -> None:
    print(f"{step}: {len(items)}", file=sys.stderr)
    for item in items:
        session.check(item, step, partial(action, item))


def build(session: Session, item: Program | Path) -> None:
    if isinstance(item, Program):
        build_program(session, item)
    else:
        build_cuda(session, item)


def time_workloads(
    session: Session, workloads: list[Program], peers: list[Path]
) -> None:
    """What matters least comes last, in case time runs out."""
    timer = Timer(session)
    ready = in_parallel(session, "answer at timed size", workloads, timer.prepare)
    in_turn(session, "time on device", ready, timer.time_on_device)
    workload_of = find_cuda_peers(ready)
    in_turn(
        session,
        "time CUDA peer",
        [each for each in workload_of if each in peers],
        lambda each: timer.time_cuda_peer(each, workload_of[each]),
    )
    if loops := [each for each in ready if not each.has_twin]:
        session.check("all", "PyTorch", partial(timer.time_pytorch, loops))
    in_turn(session, "time on CPU", ready, timer.time_on_cpu)


def try_opencl(session: Session, programs: list[Program]) -> None:
    if session.check("OpenCL", "find OpenCL", partial(find_opencl, session)):
        unlinked = [each for each in programs if not each.links_driver]
        check = partial(check_on_opencl, session)
        in_parallel(session, "answer on OpenCL", unlinked, check)


def run_without_cuda(session: Session, programs: list[Program]) -> None:
    if session.check("runtime", "build", partial(build_runtime, session)):
        unlinked = [each for each in programs if not each.links_driver]
        try_opencl(
            session, in_parallel(session, "build", unlinked, partial(build, session))
        )


def run_all(session: Session, programs: list[Program]) -> None:
    session.check(CARD, "build", partial(build_cuda, session, CARD))
    on_gpu = session.device == "cuda"
    if on_gpu and not session.check("GPU", "measure", partial(measure_card, session)):
        return
    if not session.check("runtime", "build", partial(build_runtime, session)):
        return
    # The peers go first, since CUB takes longest to compile.
    peers = find_cuda_peers(each for each in programs if each.is_workload)
    items: list[Program | Path] = [*peers, *programs]
    built = in_parallel(session, "build", items, partial(build, session))

    programs = [each for each in programs if each in built]
    in_parallel(session, "answer", programs, partial(check_answer, session))
    workloads = in_parallel(
        session,
        "answer when resident",
        [each for each in programs if each.is_workload],
        lambda each: check_answer(session, each, "--resident"),
    )
    sanitize(session, programs)
    time_workloads(session, workloads, [each for each in peers if each in built])
    try_opencl(session, programs)  # Last, since its compiler may be slow.


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "device", nargs="?", choices=["cuda", "sim", "opencl"], default="cuda"
    )
    parser.add_argument("--out", type=Path, default=".", help="a folder for results")
    parser.add_argument("--only", nargs="+", default=[], help="programs or folders")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument(
        "--time-limit",
        type=float,
        help=f"in seconds (default: {GPU_TIME_LIMIT} under cuda, and otherwise none)",
    )
    if not (ROOT / "rewritten").is_dir():
        parser.error("this is not a bundle; write one with write.py")
    return parser.parse_args()


def main() -> int:
    start = time.monotonic()
    arguments = parse_arguments()
    programs = find_programs(ROOT, arguments.only)
    arguments.out.mkdir(parents=True, exist_ok=True)
    results = Results(arguments.device)
    limit = arguments.time_limit or {"cuda": GPU_TIME_LIMIT}.get(results.device)
    with tempfile.TemporaryDirectory() as scratch:
        deadline = start + limit if limit else None
        run = run_without_cuda if results.device == "opencl" else run_all
        run(Session(results, Path(scratch), arguments.jobs, deadline), programs)
        results.elapsed_seconds = time.monotonic() - start
        (arguments.out / "results.json").write_text(as_json(results))
        (arguments.out / "results.txt").write_text(as_table(results) + "\n")
        print(as_table(results), flush=True)
    return 0 if results.succeeded else 1


if __name__ == "__main__":
    sys.exit(main())
