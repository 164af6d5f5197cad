"""Checks that a trace, on stdin, has each kernel of SOURCE running on DEVICE.

Usage: check_trace.py SOURCE DEVICE. See `on_host` in check.h for the calls that
may stay on the CPU. No call may fall back to the user's own code.
"""

import re
import sys
from pathlib import Path

source, device = sys.argv[1:]
kernels = set(re.findall(r"\[\[cuke::kernel[^(]*?(\w+)\(", Path(source).read_text()))
allowed = {device}
faults = []
for line in sys.stdin.read().splitlines():
    call = re.match(r"cuke: (\w+)\S* device=(\w+) ", line)
    if line == "host begins":
        allowed = {device, "cpu"}
    elif line == "host ends":
        allowed = {device}
    elif call and call[2] in allowed:
        kernels.discard(call[1])
    else:
        faults.append(f"unexpected: {line}")
faults += [f"never ran on {device}: {kernel}" for kernel in sorted(kernels)]
sys.exit("\n".join(faults) or None)
