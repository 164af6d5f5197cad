"""Compiles a CUDA file, and counts what its kernels take."""

import re
import shutil
import struct
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

NVCC = shutil.which("nvcc") or shutil.which("/usr/local/cuda/bin/nvcc")
ARCHITECTURE = "sm_80"
INSTRUCTION_BYTES = 16
# The other eight bytes of an instruction only schedule it.
NOP = struct.pack("<Q", 0x7918)


@dataclass
class Code:
    """Of all the kernels in a file but cuke's inspectors."""

    kernels: int
    instructions: int
    most_registers: int
    multiplies_matrices: bool


def sections(elf: bytes) -> Iterator[tuple[str, bytes]]:
    table, entry_bytes, count, of_names = struct.unpack_from("<Q10x3H", elf, 0x28)
    entries = [
        struct.unpack_from("<I20x2Q", elf, table + index * entry_bytes)
        for index in range(count)
    ]
    names = elf[entries[of_names][1] :]
    for name, start, size in entries:
        yield names[name : names.index(0, name)].decode(), elf[start : start + size]


def count_instructions(text: bytes) -> int:
    """Leaves out the padding at the end."""
    count = len(text) // INSTRUCTION_BYTES
    while count and text.startswith(NOP, (count - 1) * INSTRUCTION_BYTES):
        count -= 1
    return count


def measure(source: Path, flags: list[str], folder: Path) -> Code:
    """`folder` must be new."""
    assert NVCC
    folder.mkdir()
    cubin = folder / "kernels.cubin"
    command = [NVCC, "-std=c++20", f"-arch={ARCHITECTURE}", "-cubin", "-Xptxas=-v"]
    command += [*flags, "--keep", f"--keep-dir={folder}", str(source), "-o", str(cubin)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise SystemExit(f"{done.stderr}{source.name} does not compile")
    entries = re.findall(
        r"entry function '(\w+)'.*?Used (\d+) registers", done.stderr, re.DOTALL
    )
    registers = {name: int(used) for name, used in entries if "_inspector" not in name}
    if not registers:
        raise SystemExit(f"{source.name} has no kernel")
    texts = dict(sections(cubin.read_bytes()))
    ptx = next(folder.glob("*.ptx")).read_text()
    return Code(
        len(registers),
        sum(count_instructions(texts[f".text.{name}"]) for name in registers),
        max(registers.values()),
        bool(re.search(r"\bmma\.sync\b", ptx)),
    )
