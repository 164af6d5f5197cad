"""Configures lit. Run the tests through BUILD/test/lit, which gives the parameters."""

import os
import platform
import shlex
import shutil
import sys
from pathlib import Path
from typing import Any

import lit.formats

# lit defines these before it runs the file.
config: Any = globals()["config"]
lit_config: Any = globals()["lit_config"]


def processor_flags() -> set[str]:
    for line in Path("/proc/cpuinfo").read_text().splitlines():
        if line.startswith("flags"):
            return set(line.split())
    return set()


if "build" not in lit_config.params:
    lit_config.fatal("run the tests with test/run, or with BUILD/test/lit PATH...")
build = Path(lit_config.params["build"])
llvm_tools = Path(lit_config.params["llvm_tools"])
tests = Path(__file__).resolve().parent

config.name = "cuke"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".ir", ".cpp", ".test"]
config.excludes = ["Inputs", "bench", "unit"]
config.test_source_root = str(tests)
config.test_exec_root = str(build / "test")
config.environment["PATH"] = os.pathsep.join(
    [str(build / "bin"), str(llvm_tools), config.environment["PATH"]]
)

clang = [f"{llvm_tools}/clang++", "-std=c++20", "-O2"]
clang += ["-Wno-unknown-attributes", "-Qunused-arguments"]
plugin = f"{build}/lib/libcuke.so"
# With --no-as-needed, the library may come before the files that use it.
link = [f"-L{build}/lib", f"-Wl,-rpath,{build}/lib"]
link += ["-Wl,--push-state,--no-as-needed", "-lcuke_rt", "-Wl,--pop-state"]

# lit hides CUDA_PATH and CUDA_HOME from the tests, so cuke finds the same toolkit.
nvcc = shutil.which("nvcc") or shutil.which("/usr/local/cuda/bin/nvcc")
if nvcc:
    config.available_features.add("cuda")

# No test may write to the user's caches.
config.environment["CUKE_CACHE_DIR"] = ""
config.environment["POCL_CACHE_DIR"] = str(build / "test" / "pocl-cache")
if Path("/etc/OpenCL/vendors/pocl.icd").exists():
    config.available_features.add("pocl")
if shutil.which("oclgrind"):
    config.available_features.add("oclgrind")
on_opencl = ["env", "CUKE_DEVICE=opencl", "CUKE_TRACE=1"]

commands = {
    "%cxx": clang,
    "%gxx": ["g++", "-std=c++20", "-O2", "-Wno-attributes"],
    "%cuke_cxx": [*clang, f"-fplugin={plugin}", "-fplugin-arg-cuke-targets=cpu", *link],
    "%sim_cxx": [*clang, f"-fplugin={plugin}", "-fplugin-arg-cuke-targets=sim", *link],
    "%opencl_cxx": [
        *clang,
        f"-fplugin={plugin}",
        "-fplugin-arg-cuke-targets=sim,opencl",
        *link,
    ],
    "%on_pocl": [*on_opencl, "CUKE_OPENCL_DEVICE=Portable"],
    # It prints races and bad accesses on stderr.
    "%on_oclgrind": [
        *on_opencl,
        "oclgrind",
        "--data-races",
        "--check-api",
        "--local-mem-size",
        "65536",
    ],
    "%same_devices": [sys.executable, "-B", f"{tests}/Inputs/same_devices.py"],
    "%nvcc": [nvcc or "nvcc", "-std=c++17", "-Werror", "all-warnings"],
    "%cuke_link": link,
    "%cuke_include": [f"-I{tests.parent}/runtime/include"],
    "%plugin": [plugin],
    "%python": [sys.executable, "-B"],
    "%prefix": [str(build)],
    "%build": [str(build)],
    "%cmake": [lit_config.params["cmake"]],
}
config.substitutions += [(name, shlex.join(words)) for name, words in commands.items()]

config.available_features.add(platform.machine())
flags = processor_flags()
if {"avx2", "fma"} <= flags:
    config.available_features.add("avx2")
if {"avx512f", "avx512dq", "avx512bw", "avx512vl"} <= flags:
    config.available_features.add("avx512")

# Tests that run everywhere still pass without these.
wanted = ["cuda", "pocl"]
wanted += ["avx2", "avx512"] if "x86_64" in config.available_features else []
for name in sorted(set(wanted) - config.available_features):
    lit_config.warning(f"no {name}: its steps are skipped")
