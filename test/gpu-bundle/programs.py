"""Finds the programs that a bundle checks, in the repository or in a bundle."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

WORKLOADS = "test/workloads"
EXAMPLES = "examples"
FOLDERS = ["test/devices", "test/programs", WORKLOADS, EXAMPLES]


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
        return "rewritten" / self.source

    @property
    def is_workload(self) -> bool:
        return self.folder == WORKLOADS

    @property
    def prints_checksum(self) -> bool:
        """Such a program may round differently from its plain build."""
        return self.folder in (WORKLOADS, EXAMPLES)

    @property
    def links_driver(self) -> bool:
        return self.has_line("// LINK: driver")

    @property
    def must_use_device(self) -> bool:
        return self.has_line("// RUN: %ran_on_sim")

    def has_line(self, start: str) -> bool:
        return bool(re.search(f"^{re.escape(start)}", self.text, re.MULTILINE))


def find_programs(root: Path, only: Sequence[str]) -> list[Program]:
    """Those whose name, folder or path is in `only`, or all if that is empty."""
    everything = (
        Program(folder, path.stem, path.read_text())
        for folder in FOLDERS
        for path in sorted((root / folder).glob("*.cpp"))
    )
    found = [each for each in everything if not each.has_line("// GPU-BUNDLE: no")]
    names = {each: {each.name, each.folder, str(each)} for each in found}
    if unknown := set(only).difference(*names.values()):
        raise SystemExit(f"error: no program or folder is called '{min(unknown)}'")
    return [each for each in found if not only or names[each].intersection(only)]
