"""Measures what cuke costs: time in a small call, and time to compile."""

import argparse
import subprocess
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
EXAMPLES = ROOT / "examples"
INCLUDE = f"-I{ROOT}/runtime/include"
PLAIN = ["clang++-19", "-std=c++20", "-O2", "-Wno-unknown-attributes", INCLUDE]
ROUNDS = 3


def time_calls(command: list[str], program: Path) -> dict[str, tuple[float, int]]:
    """Each kernel's nanoseconds for one call, and its count of allocations."""
    subprocess.run([*command, "-o", program], check=True)
    lines = subprocess.check_output([program], text=True).splitlines()
    return {name: (float(ns), int(count)) for name, ns, count in map(str.split, lines)}


def report_calls(cuke: list[str], lib: Path, scratch: Path) -> None:
    source = str(HERE / "small_calls.cpp")
    link = [f"-L{lib}", f"-Wl,-rpath,{lib}", "-lcuke_rt"]
    plain = time_calls([*PLAIN, source], scratch / "plain")
    tuned = time_calls([*cuke, source, *link], scratch / "cuke")
    print("A call on 16 elements  plain ns  cuke ns  extra ns  allocations")
    for name, (before, _) in plain.items():
        after, count = tuned[name]
        print(f"{name:21} {before:9.1f} {after:8.1f} {after - before:9.1f} {count:12}")


def seconds_to_compile(compiler: list[str], source: Path, scratch: Path) -> float:
    start = time.perf_counter()
    subprocess.run([*compiler, "-c", source, "-o", scratch / "out.o"], check=True)
    return time.perf_counter() - start


def report_compiles(cuke: list[str], scratch: Path) -> None:
    print("Compiling               plain s   cuke s     ratio")
    for source in [HERE / "no_kernel.cpp", *sorted(EXAMPLES.glob("*.cpp"))]:
        # In turns, so that a change in the machine's load falls on both.
        rounds = [
            [seconds_to_compile(each, source, scratch) for each in (PLAIN, cuke)]
            for _ in range(ROUNDS)
        ]
        before, after = map(min, zip(*rounds, strict=True))
        print(f"{source.name:21} {before:9.2f} {after:8.2f} {after / before:9.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", type=Path, help="a build folder or installed prefix")
    lib = parser.parse_args().prefix.resolve() / "lib"
    cuke = [*PLAIN, f"-fplugin={lib}/libcuke.so"]
    with tempfile.TemporaryDirectory() as scratch:
        report_calls(cuke, lib, Path(scratch))
        print()
        report_compiles(cuke, Path(scratch))


if __name__ == "__main__":
    main()
