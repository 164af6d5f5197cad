#!/usr/bin/env python3
"""Measures how compile time grows with the kernels of a file, and with their size."""

import argparse
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HEAD = "[[cuke::kernel]] void {}(const float *x, float *y, int n, int m) {{\n{}}}\n"


def kernel(body: str, name: str = "kernel") -> str:
    return HEAD.format(name, body)


def loop(body: str) -> str:
    return f"for (int i = 0; i < n; ++i) {{\n{body}}}\n"


def many_kernels(count: int) -> str:
    bodies = [
        "y[i] = {k} * x[i] + y[i];\n",
        "y[i] = x[i] > {k} ? x[i + 1] : x[i + 2];\n",
        "float s = {k}; for (int j = 0; j < m; ++j) s += x[i * m + j]; y[i] = s;\n",
        "for (int j = 1; j < m; ++j) y[i * m + j] = x[i * m + j - 1] * {k};\n",
        "y[i] = x[2 * i] * x[2 * i + 1] - {k};\n",
    ]
    return "".join(
        kernel(loop(bodies[k % len(bodies)].format(k=k + 2)), f"kernel{k}")
        for k in range(count)
    )


def long_formula(count: int) -> str:
    steps = "".join(
        f"float t{k + 1} = t{k} * {k % 7 + 0.5}f + x[i + {k}] * t{k // 2};\n"
        for k in range(count)
    )
    return kernel(loop(f"float t0 = x[i];\n{steps}y[i] = t{count};\n"))


def many_stores(count: int) -> str:
    stores = (f"y[{k} * m + i] = x[i + {k}] * {k + 2};\n" for k in range(count))
    return kernel(loop("".join(stores)))


def many_branches(count: int) -> str:
    tests = "".join(f"if (t > {k}) t -= x[i + {k}];\n" for k in range(count // 2))
    return kernel(loop(f"float t = x[i];\n{tests}y[i] = t;\n"))


def many_loops(count: int) -> str:
    loops = (loop(f"y[i] += x[i + {k}] * {k + 2};\n") for k in range(count // 2))
    return kernel("".join(loops))


def tensor_formula(count: int) -> str:
    steps = "".join(
        f"const auto t{k + 1} = t{k} * {k % 7 + 0.5}f + x;\n" for k in range(count)
    )
    return (
        "#include <cuke/cuke.h>\n"
        "[[cuke::kernel]] auto kernel(const cuke::tensor<float, 1> &x) {\n"
        f"const auto t0 = -x;\n{steps}return -t{count};\n}}\n"
    )


def deep_nest(depth: int) -> str:
    heads = "".join(f"for (int i{k} = 0; i{k} < n; ++i{k})\n" for k in range(depth))
    place = "0L"
    for k in range(depth):
        place = f"({place} * n + i{k})"
    return kernel(f"{heads}y[{place}] = 2 * x[{place}];\n")


# What grows, how to write so many of it, and the two sizes.
SHAPES: dict[str, tuple[Callable[[int], str], tuple[int, int]]] = {
    "Kernels in a file": (many_kernels, (10, 100)),
    "Statements, as one formula": (long_formula, (50, 500)),
    "Statements, each a store": (many_stores, (50, 500)),
    "Statements, in branches": (many_branches, (50, 500)),
    "Statements, in loops of one": (many_loops, (50, 500)),
    "Statements, on tensors": (tensor_formula, (50, 500)),
    "Loops in a nest": (deep_nest, (4, 12)),
}


def measure(command: list[str], text: str, scratch: Path) -> str:
    """The seconds, and the megabytes of the largest process."""
    (scratch / "kernels.cpp").write_text(text)
    start = time.perf_counter()
    with subprocess.Popen(
        [*command, "-c", "kernels.cpp"], cwd=scratch, stderr=subprocess.PIPE, text=True
    ) as compiler:
        assert compiler.stderr
        messages = compiler.stderr.read()
        _, status, usage = os.wait4(compiler.pid, 0)
    seconds = time.perf_counter() - start
    if status or messages:
        return messages.partition("\n")[0]
    return f"{seconds:.1f} s, {usage.ru_maxrss // 1024} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", type=Path, help="a build folder or installed prefix")
    parser.add_argument("--targets", default="cpu", help="as for cuke")
    options = parser.parse_args()
    command = ["clang++-19", "-std=c++20", "-O2", f"-I{ROOT}/runtime/include"]
    command += [f"-fplugin={options.prefix.resolve()}/lib/libcuke.so"]
    command += [f"-fplugin-arg-cuke-targets={options.targets}"]
    print("| What grows | From | To | Before | After |")
    print("| --- | ---: | ---: | ---: | ---: |")
    with tempfile.TemporaryDirectory() as scratch:
        for name, (write, sizes) in SHAPES.items():
            costs = [measure(command, write(size), Path(scratch)) for size in sizes]
            print(f"| {' | '.join([name, *map(str, sizes), *costs])} |", flush=True)


if __name__ == "__main__":
    main()
