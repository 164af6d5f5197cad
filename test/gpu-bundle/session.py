"""Runs commands before a deadline, and records how each check ended."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from results import Check, Results, Status

T = TypeVar("T")

# The bundle: programs' paths are relative to it.
ROOT = Path(__file__).resolve().parent


class NotPassed(Exception):
    status: Status

    def __init__(self, detail: str, stdout: str = "") -> None:
        super().__init__(detail)
        self.stdout = stdout


class Failed(NotPassed):
    status = "failed"


class Skipped(NotPassed):
    status = "skipped"


class Unfinished(NotPassed):
    status = "unfinished"


@dataclass
class Output:
    stdout: str
    stderr: str

    def word(self, name: str) -> str:
        """The rest of the line that starts with `name`."""
        for line in self.stdout.splitlines():
            if line.startswith(f"{name} "):
                return line.removeprefix(f"{name} ")
        raise Failed(f"it printed no {name}")

    def number(self, name: str) -> float:
        return float(self.word(name))


def last_lines(text: str) -> str:
    lines = [line for line in text.splitlines() if " launches=" not in line]
    return "".join(f"\n    {line[:200]}" for line in lines[-12:])


@dataclass
class Session:
    results: Results
    scratch: Path
    jobs: int
    deadline: float | None  # On the clock of time.monotonic.

    @property
    def device(self) -> str:
        return self.results.device

    def seconds_left(self) -> float | None:
        return None if self.deadline is None else self.deadline - time.monotonic()

    def execute(
        self, *command: str | Path, limit: float | None = None, **variables: str
    ) -> Output:
        """Passing `limit`, in seconds, is a failure; passing the deadline is not."""
        left = self.seconds_left()
        if left is not None and left <= 0:
            raise Unfinished("out of time")
        timeout = min((each for each in (left, limit) if each), default=None)
        # The caller's own settings would change what is checked and timed.
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("CUKE_")}
        inherited["CUKE_CACHE_DIR"] = ""
        name = Path(command[0]).name
        try:
            process = subprocess.Popen(
                command,
                cwd=ROOT,
                env=inherited | variables,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                errors="replace",
                start_new_session=True,
            )
        except OSError as error:
            raise Failed(f"{name} cannot be run: {error.strerror}") from error
        try:
            stdout, stderr = process.communicate(timeout=timeout)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            stdout, _ = process.communicate()
            if timeout == limit:
                raise Failed(f"{name} ran for over {limit:.0f} s", stdout) from None
            raise Unfinished("out of time", stdout) from None
        if status := process.returncode:
            said = last_lines(stderr) or last_lines(stdout)
            raise Failed(f"{name} ended with status {status}{said}", stdout)
        return Output(stdout, stderr)

    def record(self, subject: object, step: str, status: Status, detail: str) -> None:
        self.results.checks.append(Check(str(subject), step, status, detail))
        # At once, so that a run that is killed still shows it.
        if status == "failed":
            print(f"{status}: {subject}: {step}: {detail}", file=sys.stderr)

    def check(
        self, subject: object, step: str, action: Callable[[], str | None]
    ) -> bool:
        """Records whether `action` passes. It may return a detail."""
        try:
            self.record(subject, step, "passed", action() or "")
        except NotPassed as ending:
            self.record(subject, step, ending.status, str(ending))
            return False
        return True

    def those_that_pass(self, items: Iterable[T], test: Callable[[T], bool]) -> list[T]:
        """Tests the items in parallel."""
        with ThreadPoolExecutor(self.jobs) as pool:
            started = [(item, pool.submit(test, item)) for item in items]
        return [item for item, passed in started if passed.result()]
