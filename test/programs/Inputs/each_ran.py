"""Reads a trace. Each kernel but those named must have run generated CPU code."""

import re
import sys

calls = re.findall(r"^cuke: (\S+) device=(\w+) ", sys.stdin.read(), re.MULTILINE)
ran = {kernel for kernel, device in calls if device == "cpu"}
if idle := {kernel for kernel, _ in calls} - ran - set(sys.argv[1:]):
    sys.exit(f"error: every call of {', '.join(sorted(idle))} ran as written")
