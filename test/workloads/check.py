"""Compares what a workload printed on sim with what its plain build printed."""

import math
import re
import sys
from pathlib import Path

# Each of a few arrays is aligned and rounded up, which shows at small sizes.
ROUNDING_BYTES = 2048


def number(name: str, path: str) -> float:
    found = re.search(rf"\b{name}[ =](\S+)", Path(path).read_text())
    if not found:
        raise SystemExit(f"{path} gives no {name}")
    return float(found[1])


def check_checksum(plain: str, on_sim: str) -> None:
    wanted, found = number("checksum", plain), number("checksum", on_sim)
    if not math.isclose(wanted, found, rel_tol=1e-5):
        raise SystemExit(f"the checksum is {found}, but the plain build's is {wanted}")


def check_memory(plain: str, on_sim: str) -> None:
    arrays, peak = number("array_bytes", plain), number("peak", on_sim)
    if peak > 1.1 * arrays + ROUNDING_BYTES:
        raise SystemExit(f"{peak:.0f} bytes of device memory held {arrays:.0f}")


if __name__ == "__main__":
    {"checksum": check_checksum, "memory": check_memory}[sys.argv[1]](*sys.argv[2:])
