"""Times the workloads with and without autotuning, and compares their bits."""

import argparse
import filecmp
import math
import os
import re
import statistics
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import peers
from peers import WORKLOADS, processor_name

FORMS = {"default": [], "tuned": ["-fplugin-arg-cuke-tune"]}


@dataclass
class Row:
    name: str
    # One time for each turn.
    default_seconds: list[float]
    tuned_seconds: list[float]
    search_seconds: float
    # The knobs that left their defaults.
    winner: str

    @property
    def gains(self) -> list[float]:
        turns = zip(self.default_seconds, self.tuned_seconds, strict=True)
        return sorted(default / tuned for default, tuned in turns)

    @property
    def gain(self) -> float:
        return statistics.median(self.gains)

    @property
    def interval(self) -> tuple[float, float]:
        """Holds the true median with 95% confidence, given six turns or more."""
        gains = self.gains
        outside = max(round(len(gains) / 2 - math.sqrt(len(gains))) - 1, 0)
        return gains[outside], gains[-1 - outside]


def build(name: str, form: str, options: argparse.Namespace, folder: Path) -> Path:
    command = peers.commands_for("cuke", name, options.prefix.resolve())[0]
    command += [f"-fplugin-arg-cuke-targets={options.device}", *FORMS[form]]
    return peers.build(command, WORKLOADS / f"{name}.cpp", folder / f"{name}.{form}")


def run(command: list[str], **variables: str) -> str:
    done = subprocess.run(
        command,
        env={**os.environ, **variables},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    if done.returncode:
        raise SystemExit(f"{Path(command[0]).name} failed:\n{done.stdout}")
    return done.stdout


def knobs_in(trace: str) -> list[str]:
    variants = re.findall(r"^cuke: tuning .*: (.*)$", trace, re.MULTILINE)
    return [knob for variant in variants for knob in variant.split(",")]


def profiled_seconds(output: str) -> float:
    rows = output.partition("cuke: profile\n")[2].splitlines()[1:]
    return sum(float(row.split()[3]) for row in rows if len(row.split()) == 8) / 1e3


def measure(name: str, programs: dict[str, Path], options: argparse.Namespace) -> Row:
    commands = {
        form: [str(program), f"--scale={options.scale}"]
        for form, program in programs.items()
    }
    once = [*commands["tuned"], "--once"]
    if options.device != "cpu":
        run(once, CUKE_TUNE="0")  # The driver may compile the kernels.
    usual = run(once, CUKE_TUNE="0", CUKE_TRACE="1", CUKE_PROFILE="1")
    first = run(once, CUKE_TRACE="1", CUKE_PROFILE="1")
    pairs = zip(knobs_in(usual), knobs_in(first), strict=True)
    changed = [new for old, new in pairs if new != old]

    with tempfile.TemporaryDirectory() as left, tempfile.TemporaryDirectory() as right:
        for command, folder in zip(commands.values(), (left, right), strict=True):
            run([*command, "--once", f"--save={folder}"])
        results = [path.name for path in Path(left).glob("result*")]
        if not results or filecmp.cmpfiles(left, right, results, False)[0] != results:
            raise SystemExit(f"{name}: tuning has changed a result")

    seconds: dict[str, list[float]] = {form: [] for form in FORMS}
    # Taking turns, and turns at going first, spreads the machine's moods evenly.
    for turn in range(options.runs):
        for form in sorted(FORMS, reverse=turn % 2 == 1):
            printed = run(commands[form])
            seconds[form] += map(
                float, re.findall(r"^seconds (.*)$", printed, re.MULTILINE)
            )
    row = Row(
        name,
        seconds["default"],
        seconds["tuned"],
        max(profiled_seconds(first) - profiled_seconds(usual), 0),
        ",".join(changed),
    )
    print(f"{name}: {row.gain:.2f} with {row.winner or 'the default'}", flush=True)
    return row


def line_of(row: Row) -> str:
    winner = f"`{row.winner}`" if row.winner else "The default"
    low, high = row.interval
    return (
        f"| {row.name} | {1e3 * statistics.median(row.default_seconds):.3g}"
        f" | {1e3 * statistics.median(row.tuned_seconds):.3g} | {row.gain:.2f}"
        f" | {low:.2f} to {high:.2f} | {row.search_seconds:.1f} | {winner} |"
    )


def page(rows: list[Row], options: argparse.Namespace) -> str:
    worst = min(rows, key=lambda row: row.gain)
    mean = statistics.geometric_mean(row.gain for row in rows)
    longest = max(row.search_seconds for row in rows)
    table = "\n".join(map(line_of, rows))
    return f"""\
# What autotuning gains

Written by `test/bench/tuning-speed` at scale {options.scale:g}, for the device \
`{options.device}` with {peers.CORES} cores of {processor_name()}, from \
{options.runs} turns. [autotuning.md](autotuning.md#the-benchmark) gives the method.

| Workload | Default, ms | Tuned, ms | Gain | 95% interval | Tuning, s | Winner |
| --- | ---: | ---: | ---: | ---: | ---: | --- |
{table}
| Geometric mean | | | {mean:.2f} | | | |

The lowest gain is {worst.gain:.2f}, for {worst.name}, and the longest tuning \
{longest:.1f} s. All results had the same bits with and without tuning.
"""


def parse_arguments() -> argparse.Namespace:
    known = sorted(path.stem for path in WORKLOADS.glob("*.cpp"))
    parser = argparse.ArgumentParser(
        prog="test/bench/tuning-speed", description=__doc__
    )
    parser.add_argument("names", nargs="*", metavar="WORKLOAD", help=", ".join(known))
    parser.add_argument("--device", choices=["cpu", "cuda", "opencl"], default="cpu")
    parser.add_argument("--scale", type=float, default=1, help="times the usual work")
    options = peers.parse_options(parser, runs=30, write="such as docs/tuning-speed.md")
    if unknown := set(options.names) - set(known):
        parser.error(f"there is no workload {', '.join(sorted(unknown))}")
    if not options.scale > 0:
        parser.error("--scale must be positive")
    options.names = options.names or known
    return options


def main() -> None:
    options = parse_arguments()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.pop("CUKE_TUNE", None)
        os.environ.update(CUKE_DEVICE=options.device, CUKE_CACHE_DIR=f"{scratch}/cache")
        with ThreadPoolExecutor(peers.CORES) as pool:
            builds = {
                name: {
                    form: pool.submit(build, name, form, options, Path(scratch))
                    for form in FORMS
                }
                for name in options.names
            }
        rows = [
            measure(name, {form: job.result() for form, job in jobs.items()}, options)
            for name, jobs in builds.items()
        ]
    text = page(rows, options)
    print(f"\n{text}")
    if options.write:
        options.write.write_text(text)


if __name__ == "__main__":
    main()
