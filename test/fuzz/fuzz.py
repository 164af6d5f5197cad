#!/usr/bin/env python3
"""Compares random kernels with their plain build, and shrinks those that differ."""

import argparse
import os
import random
import shlex
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from choices import Choices, Tree, simpler
from trials import DEVICES, HERE, WRITERS, Bench, build_digests, program

# Of every 20 files. A tensor kernel takes several times as long as a nest.
SHARES = ["loops"] * 10 + ["idioms"] * 4 + ["threads", "tensors", "borders"] * 3
KERNELS_IN_FILE = {
    "loops": 60,
    "idioms": 60,
    "borders": 60,
    "threads": 30,
    "tensors": 18,
}
CUTS_IN_FILE = 12


def kernel_of(kind: str, seed: int) -> Tree:
    tree = Tree()
    WRITERS[kind](Choices(tree, random.Random(f"{kind} {seed}")), "kernel")
    return tree


def shrink(bench: Bench, kind: str, tree: Tree, step: str) -> Tree:
    """Cuts `tree` for as long as it still fails at `step`."""
    if step in DEVICES:
        bench = replace(bench, devices=[step])
    tried = {program(kind, [tree])}
    while True:
        length = len(program(kind, [tree]))
        cuts = {program(kind, [each]): each for each in simpler(tree)}
        texts = sorted(
            (text for text in cuts if len(text) < length and text not in tried), key=len
        )
        # A spread of sizes, since the boldest cuts seldom keep the fault.
        texts = texts[:: max(len(texts) // CUTS_IN_FILE, 1)]
        if not texts:
            return tree
        verdicts = bench.judge(kind, [cuts[text] for text in texts])
        failing = [
            text
            for text, verdict in zip(texts, verdicts, strict=True)
            if step in verdict.failures
        ]
        tried |= set(texts) - set(failing)
        tree = cuts[failing[0]] if failing else tree


def plan_files(kinds: list[str], first: int, kernels: int) -> list[tuple[str, range]]:
    turns = [kind for kind in SHARES if kind in kinds]
    random.Random(0).shuffle(turns)
    files: list[tuple[str, range]] = []
    seeds = range(first, first + kernels)
    while seeds:
        kind = turns[len(files) % len(turns)]
        files.append((kind, seeds[: KERNELS_IN_FILE[kind]]))
        seeds = seeds[KERNELS_IN_FILE[kind] :]
    return files


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kernels", type=int, default=100, help="how many")
    parser.add_argument(
        "--seed", type=int, default=0, help="of the first; each has its own"
    )
    parser.add_argument("--kinds", nargs="+", choices=WRITERS, default=list(WRITERS))
    parser.add_argument(
        "--devices",
        nargs="+",
        choices=DEVICES,
        default=["cpu", "sse2", "sim", "opencl"],
    )
    parser.add_argument(
        "--flags", type=shlex.split, default=["-O1"], help="for the compiler"
    )
    parser.add_argument(
        "--prefix", type=Path, default=HERE.parents[1] / "build", help="where cuke is"
    )
    parser.add_argument(
        "--out", type=Path, default=".", help="a folder for the programs that fail"
    )
    parser.add_argument(
        "--no-shrink", action="store_true", help="leave those as they are"
    )
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    options = parser.parse_args()
    if not (options.prefix / "lib/libcuke.so").exists():
        parser.error(f"'{options.prefix}' has no lib/libcuke.so")
    return options


def fuzz(bench: Bench, options: argparse.Namespace) -> bool:
    """Whether all kernels passed."""

    def try_file(kind: str, seeds: range) -> Counter[tuple[str, str]]:
        counts: Counter[tuple[str, str]] = Counter()
        trees = [kernel_of(kind, seed) for seed in seeds]
        for seed, tree, verdict in zip(
            seeds, trees, bench.judge(kind, trees), strict=True
        ):
            counts.update((kind, what) for what in ("all", *verdict.transformed))
            if not verdict.failures:
                continue
            counts[kind, "failed"] += 1
            step, cause = next(iter(verdict.failures.items()))
            path = options.out / f"{kind}_{seed}.cpp"
            print(f"{path}: {step}: {cause}", flush=True)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(program(kind, [tree]))
            if not options.no_shrink:
                path.write_text(program(kind, [shrink(bench, kind, tree, step)]))
        return counts

    files = plan_files(options.kinds, options.seed, options.kernels)
    total: Counter[tuple[str, str]] = Counter()
    with ThreadPoolExecutor(options.jobs) as pool:
        for (_, seeds), counts in zip(
            files, pool.map(lambda each: try_file(*each), files), strict=True
        ):
            total += counts
            print(f"up to seed {seeds[-1]}", file=sys.stderr, flush=True)
    for kind in options.kinds:
        ran = ", ".join(f"{device} {total[kind, device]}" for device in options.devices)
        print(
            f"{kind}: {total[kind, 'all']} kernels, {total[kind, 'failed']} failed; transformed for {ran}"
        )
    return not any(total[kind, "failed"] for kind in options.kinds)


def main() -> int:
    options = parse_arguments()
    with tempfile.TemporaryDirectory() as scratch:
        digests = build_digests(Path(scratch))
        bench = Bench(options.prefix.resolve(), digests, options.devices, options.flags)
        return 0 if fuzz(bench, options) else 1


if __name__ == "__main__":
    sys.exit(main())
