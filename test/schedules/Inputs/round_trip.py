"""Pastes each kernel's printed schedule back, and expects the same schedule and code.

Usage: round_trip.py SCRATCH_PREFIX SOURCE... -- COMPILER ARGUMENT...

The kernels of all the sources go into one file, so that headers are parsed once.
Prints the schedules.
"""

import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

MARK = "[[cuke::kernel]]"


def gather(sources: list[Path]) -> str:
    """What lies between each source's includes and main, in a namespace of its own."""
    headers: set[str] = set()
    bodies = []
    for source in sources:
        text = source.read_text().partition("int main(")[0]
        headers.update(re.findall(r"^#include <.*>$", text, re.MULTILINE))
        body = re.sub(r"^#include .*$", "", text, flags=re.MULTILINE)
        bodies.append(f"namespace of_{source.stem} {{\n{body}}}")
    return "\n".join([*sorted(headers), *bodies]) + "\n"


def optimize(text: str, prefix: str, compiler: list[str]) -> tuple[list[Any], str]:
    """The kernels of the report, and their code without the hashes in its names."""
    source, report = Path(prefix + ".cpp"), Path(prefix + ".json")
    source.write_text(text)
    options = [f"-fplugin-arg-cuke-report={report}", "-fplugin-arg-cuke-dump-code"]
    command = [*compiler, "-fsyntax-only", *options, str(source)]
    result = subprocess.run(command, stderr=subprocess.PIPE, text=True, check=False)
    if result.returncode != 0:
        sys.exit("\n".join(re.findall(r"^.*error: .*$", result.stderr, re.MULTILINE)))
    code = re.sub(r"_[0-9a-f]{16}", "", result.stderr)
    return json.loads(report.read_text())["kernels"], code


def paste(text: str, kernels: list[Any]) -> str:
    """Keeps each line where it is, since generated code mentions line numbers."""
    lines = text.split("\n")
    for kernel in kernels:
        row = kernel["line"] - 1
        while MARK not in lines[row]:
            row -= 1
        bare = re.sub(r'\[\[cuke::schedule\(".*"\)\]\]', "", lines[row])
        schedule = kernel["schedule"]
        lines[row] = bare.replace(MARK, f'{MARK} [[cuke::schedule("{schedule}")]]')
    return "\n".join(lines)


def main() -> None:
    split = sys.argv.index("--")
    prefix, compiler = sys.argv[1], sys.argv[split + 1 :]
    text = gather([Path(name) for name in sys.argv[2:split]])
    kernels, code = optimize(text, prefix, compiler)
    again, code_again = optimize(paste(text, kernels), prefix, compiler)
    for first, second in zip(kernels, again, strict=True):
        print(f"{first['name']}: {first['schedule']}")
        if first["schedule"] != second["schedule"]:
            sys.exit(f"pasted back, it prints as {second['schedule']}")
    if not code or code != code_again:
        Path(prefix + ".before").write_text(code)
        Path(prefix + ".after").write_text(code_again)
        sys.exit(f"the code differs: compare {prefix}.before with {prefix}.after")


if __name__ == "__main__":
    main()
