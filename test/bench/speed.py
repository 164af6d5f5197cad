"""Times the workloads under cuke and its peers, and checks their answers."""

import argparse
import math
import re
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import peers
from peers import TOLERANCE, WORKLOADS, processor_name
from presenting import Machine, Result, chart, table

# Rows, columns and depth.
SHAPES = [(n, n, n) for n in (64, 257, 1024, 2048)]
SHAPES += [(4096, 16, 1024), (16, 4096, 1024), (2048, 2048, 16), (32, 32, 32768)]


def workloads_with_experts() -> list[str]:
    experts = "".join(path.read_text() for path in (peers.HERE / "experts").iterdir())
    names = sorted(path.stem for path in WORKLOADS.glob("*.cpp"))
    return [name for name in names if re.search(rf" {name}\(", experts)]


class Workload:
    """One workload, built under cuke and some peers."""

    def __init__(
        self, name: str, rivals: list[str], prefix: Path, folder: Path
    ) -> None:
        source = WORKLOADS / f"{name}.cpp"
        self.programs: list[tuple[str, Path]] = []
        # These two are built alone, so that their times can be compared.
        self.added_seconds = 0.0
        for peer, sign in (("plain", -1), ("cuke", 1)):
            start = time.perf_counter()
            command = peers.commands_for(peer, name, prefix)[0]
            self.programs.append((peer, peers.build(command, source, folder / peer)))
            self.added_seconds += sign * (time.perf_counter() - start)
        with ThreadPoolExecutor(peers.CORES) as pool:
            builds = [
                (
                    peer,
                    pool.submit(
                        peers.build, command, source, folder / f"{peer}{index}"
                    ),
                )
                for peer in rivals
                if peer != "plain"
                for index, command in enumerate(peers.commands_for(peer, name, prefix))
            ]
        self.programs += [(peer, build.result()) for peer, build in builds]

    def measure(
        self, title: str, arguments: list[str], timed: list[str], runs: int
    ) -> Result:
        # The plain build is too slow for large products, so the expert may be the judge.
        judge = "plain" if "plain" in timed or "expert" not in timed else "expert"
        first = dict(self.programs)
        plain, own = (
            peers.run(first[peer], [*arguments, "--once"]) for peer in (judge, "cuke")
        )
        work = plain.printed
        extra_bytes = own.peak_bytes - plain.peak_bytes if judge == "plain" else None
        result = Result(
            title, work["flops"], work["bytes"], extra_bytes, self.added_seconds
        )
        # Taking turns spreads the machine's moods evenly.
        for peer, program in self.programs * runs:
            if peer not in [*timed, "cuke"]:
                continue
            printed = peers.run(program, arguments).printed
            if math.isclose(printed["checksum"], work["checksum"], rel_tol=TOLERANCE):
                result.seconds[peer] = min(
                    printed["seconds"], result.seconds.get(peer, math.inf)
                )
            elif peer in peers.AUTOMATIC:
                print(f"{title}: {peer} gives a wrong answer, and is left out")
            else:
                raise SystemExit(f"{title}: {peer} gives a wrong answer")
        print(f"{title}: {1e3 * result.seconds['cuke']:.3f} ms", flush=True)
        return result


def measure_machine(folder: Path) -> Machine:
    command = [*peers.CLANG, "-O3", "-march=native", "-fopenmp"]
    peaks = peers.run(
        peers.build(command, peers.HERE / "peaks.cpp", folder / "peaks"), []
    )
    name = processor_name()
    return Machine(name, peers.CORES, peaks.printed["flops"], peaks.printed["bytes"])


def parse_arguments() -> argparse.Namespace:
    known = workloads_with_experts()
    parser = argparse.ArgumentParser(prog="test/bench/speed", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="WORKLOAD", help=", ".join(known))
    parser.add_argument("--scale", type=float, default=1, help="times the usual work")
    parser.add_argument("--peers", nargs="+", choices=peers.PEERS, default=peers.PEERS)
    options = peers.parse_options(
        parser, runs=3, write="for speed.md and speed.svg, such as docs", folder=True
    )
    if unknown := set(options.names) - set(known):
        parser.error(f"there is no workload {', '.join(sorted(unknown))}")
    if not options.scale > 0:
        parser.error("--scale must be positive")
    if options.write and options.peers != peers.PEERS:
        parser.error("--write needs all the peers")
    options.names = options.names or known
    return options


def main() -> None:
    options = parse_arguments()
    results, shapes = [], []
    with tempfile.TemporaryDirectory() as scratch:
        machine = measure_machine(Path(scratch))
        for name in options.names:
            built = Workload(
                name, options.peers, options.prefix.resolve(), Path(scratch)
            )
            scale = [f"--scale={options.scale}"]
            results.append(built.measure(name, scale, options.peers, options.runs))
            if name == "matmul" and options.scale == 1 and "expert" in options.peers:
                for rows, cols, depth in SHAPES:
                    sizes = [f"--rows={rows}", f"--cols={cols}", f"--depth={depth}"]
                    title = f"{rows} × {cols} × {depth}"
                    shapes.append(built.measure(title, sizes, ["expert"], options.runs))
    text = table(machine, results, shapes, options.scale, options.runs)
    print(f"\n{text}")
    if options.write:
        (options.write / "speed.md").write_text(text)
        (options.write / "speed.svg").write_text(chart(results))


if __name__ == "__main__":
    main()
