"""`changed_by.py FILE PASSES`: prints the functions that the last pass changes."""

import re
import subprocess
import sys


def functions(passes: list[str]) -> dict[str, str]:
    command = ["cuke-opt", sys.argv[1], f"--passes={','.join(passes) or 'none'}"]
    text = subprocess.check_output(command, text=True)
    return dict(
        re.findall(r"^func @(\w+)_[0-9a-f]{16}(.*?)^}", text, re.MULTILINE | re.DOTALL)
    )


passes = sys.argv[2].split(",")
before, after = functions(passes[:-1]), functions(passes)
print(*(name for name in before if before[name] != after[name]))
