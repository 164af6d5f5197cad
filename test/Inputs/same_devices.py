"""Checks that OpenCL ran the calls that sim did, and that nothing else was printed.

Usage: same_devices.py SIM_TRACE OPENCL_TRACE
"""

import difflib
import re
import sys
from pathlib import Path


def calls(path: str, device: str) -> list[str]:
    text = re.sub(r" launches=.*", "", Path(path).read_text())
    return text.replace(f"device={device}", "on the device").splitlines()


sim, opencl = sys.argv[1:]
wanted = calls(sim, "sim")
if not any(line.endswith("on the device") for line in wanted):
    sys.exit(f"nothing ran on sim in {sim}")
faults = difflib.unified_diff(wanted, calls(opencl, "opencl"), sim, opencl, lineterm="")
sys.exit("\n".join(faults) or None)
