"""Compares each program with its plain build."""

import math
import re
from collections import Counter
from itertools import zip_longest

from building import binary
from programs import EXAMPLES, Program
from session import Failed, Output, Session, Skipped

SMALL = ["--size=small", "--once"]
# On a GPU, a program that takes longer than this has hung.
GPU_SECONDS = 90


def run_plain(session: Session, program: Program, *arguments: str) -> Output:
    return session.execute(binary(session, program.source, ".plain"), *arguments)


def run_on(
    session: Session, device: str, program: Program, *arguments: str, trace: bool = True
) -> Output:
    return session.execute(
        binary(session, program.source),
        *arguments,
        limit=GPU_SECONDS if session.device == "cuda" else None,
        CUKE_DEVICE=device,
        CUKE_TRACE=str(int(trace)),
    )


def calls_by_device(traced: Output) -> Counter[str]:
    return Counter(re.findall(r"^cuke: .* device=(\w+) ", traced.stderr, re.MULTILINE))


def compare_checksums(oracle: Output, got: Output, tolerance: float) -> None:
    wanted, found = oracle.number("checksum"), got.number("checksum")
    if not math.isclose(wanted, found, rel_tol=tolerance):
        raise Failed(f"the checksum is {found}, but should be {wanted}")


def compare_lines(plain: Output, got: Output) -> None:
    pairs = zip_longest(plain.stdout.splitlines(), got.stdout.splitlines())
    for number, (wanted, found) in enumerate(pairs, 1):
        if wanted != found:
            raise Failed(f"line {number} is {found!r}, but the plain one is {wanted!r}")


def count_device_calls(device: str, program: Program, traced: Output) -> str:
    calls = calls_by_device(traced)
    if program.must_use_device and not calls[device]:
        raise Failed(f"no call ran on {device}")
    return f"{calls[device]} of {calls.total()} calls ran on {device}"


def check_on(session: Session, device: str, program: Program, *more: str) -> str:
    """`more` are arguments for the build with cuke alone."""
    if program.folder == EXAMPLES and session.device == "sim":
        raise Skipped("its size is fixed, and too large without a GPU")
    arguments = SMALL if program.is_workload else []
    plain = run_plain(session, program, *arguments)
    got = run_on(session, device, program, *arguments, *more)
    if program.prints_checksum:
        compare_checksums(plain, got, tolerance=1e-5)
    else:
        compare_lines(plain, got)
    return count_device_calls(device, program, got)


def check_answer(session: Session, program: Program, *more: str) -> str:
    return check_on(session, session.device, program, *more)


def check_on_opencl(session: Session, program: Program) -> str:
    return check_on(session, "opencl", program)


def find_opencl(session: Session) -> str:
    """Gives the list of devices."""
    try:
        return session.execute(
            session.scratch / "runtime/bin/cuke-devices"
        ).stdout.strip()
    except Failed as absence:
        if session.device == "opencl":
            raise
        raise Skipped(str(absence)) from None
