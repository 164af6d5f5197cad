"""Finds the programs that a bundle checks, in the repository or in a bundle."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

WORKLOADS = "test/workloads"
EXAMPLES = "examples"
THREAD_TESTS = "test/threads"
THREAD_WORKLOADS = "test/bench/threads"
THREAD_EXAMPLES = "examples/threads"
FOLDERS = ["test/devices", "test/programs", THREAD_TESTS, WORKLOADS]
FOLDERS += [THREAD_WORKLOADS, EXAMPLES, THREAD_EXAMPLES]


@dataclass(frozen=True)
class Program:
    folder: str
    name: str
    text: str

    def __str__(self) -> str:
        return f"{self.folder}/{self.name}"

    @property
    def source(self) -> Path:
        """Relative to the root, as is `rewritten`."""
        return Path(self.folder, f"{self.name}.cpp")

    @property
    def rewritten(self) -> Path:
        """Compressed, since the cubins in it would make a bundle too large."""
        return "rewritten" / self.source.with_suffix(".cpp.gz")

    @property
    def is_workload(self) -> bool:
        return self.folder in (WORKLOADS, THREAD_WORKLOADS)

    @property
    def is_example(self) -> bool:
        return self.folder in (EXAMPLES, THREAD_EXAMPLES)

    @property
    def has_twin(self) -> bool:
        """Such a workload includes the example of its name, and times that."""
        return self.folder == THREAD_WORKLOADS

    @property
    def title(self) -> str:
        """Sets a workload apart from the others."""
        return f"threads/{self.name}" if self.has_twin else self.name

    @property
    def prints_checksum(self) -> bool:
        """Such a program may round differently from its plain build."""
        return self.is_workload or self.is_example

    @property
    def links_driver(self) -> bool:
        return self.has_line("// LINK: driver")

    @property
    def must_use_device(self) -> bool:
        launches = self.folder in (THREAD_TESTS, THREAD_WORKLOADS, THREAD_EXAMPLES)
        runs = ("ran_on_sim", "same_everywhere", "same_on_sim")
        return launches or any(self.has_line(f"// RUN: %{run}") for run in runs)

    @property
    def is_left_out(self) -> bool:
        """The other tests of threads are of errors, and of the plain build."""
        is_whole = self.has_line("// RUN: %right_everywhere")
        if self.folder == THREAD_TESTS and not is_whole:
            return True
        return self.has_line("// GPU-BUNDLE: no")

    def has_line(self, start: str) -> bool:
        return bool(re.search(f"^{re.escape(start)}", self.text, re.MULTILINE))


def find_programs(root: Path, only: Sequence[str]) -> list[Program]:
    """Those whose name, folder or path is in `only`, or all if that is empty."""
    everything = (
        Program(folder, path.stem, path.read_text())
        for folder in FOLDERS
        for path in sorted((root / folder).glob("*.cpp"))
    )
    found = [each for each in everything if not each.is_left_out]
    if (root / "rewritten").is_dir():  # A bundle's other files are only included.
        found = [each for each in found if (root / each.rewritten).exists()]
    names = {each: {each.name, each.folder, str(each)} for each in found}
    if unknown := set(only).difference(*names.values()):
        raise SystemExit(f"error: no program or folder is called '{min(unknown)}'")
    return [each for each in found if not only or names[each].intersection(only)]
