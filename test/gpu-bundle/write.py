#!/usr/bin/env python3
"""Writes a folder whose run.py checks and times cuke on a machine with no Clang."""

import argparse
import gzip
import os
import shutil
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from programs import FOLDERS, THREAD_EXAMPLES, THREAD_WORKLOADS, Program, find_programs

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent


def copy_sources(bundle: Path, programs: list[Program]) -> None:
    unused = shutil.ignore_patterns(".*", "__pycache__", "*.test", "write.py")
    shutil.copytree(HERE, bundle, ignore=unused)
    shutil.copytree(ROOT / "runtime", bundle / "runtime", ignore=unused)
    headers = [path for folder in FOLDERS for path in (ROOT / folder).rglob("*.h")]
    headers.append(ROOT / "ir/Math.def")  # The runtime's vector math follows it.
    sources = [ROOT / each.source for each in programs]
    for name in (each.name for each in programs if each.has_twin):
        sources.append(ROOT / THREAD_EXAMPLES / f"{name}.cpp")
        sources += (ROOT / THREAD_WORKLOADS).glob(f"*/{name}.cu")
    for path in headers + sources:
        copy = bundle / path.relative_to(ROOT)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, copy)


def rewrite(bundle: Path, program: Program, rewriter: list[str]) -> None:
    flags = ["-std=c++20", "-Iruntime/include"]
    flags += ["-DUSE_DRIVER"] if program.links_driver else []
    done = subprocess.run(
        [*rewriter, str(program.source), "--", *flags],
        cwd=bundle,
        stdout=subprocess.PIPE,
        check=False,
    )
    if done.returncode != 0:
        raise SystemExit(f"error: {program.source} cannot be rewritten")
    output = bundle / program.rewritten
    output.parent.mkdir(parents=True, exist_ok=True)
    # cuke-rewrite makes includes absolute, but a bundle must be free to move.
    text = done.stdout.replace(b'"%s/' % bytes(bundle), b'"')
    output.write_bytes(gzip.compress(text, compresslevel=6))


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where to write; it must not exist")
    parser.add_argument(
        "--prefix", type=Path, help="a built or installed cuke (default: build one)"
    )
    parser.add_argument("--cuda-arch", help="as for cuke-rewrite")
    parser.add_argument("--only", nargs="+", default=[], help="programs or folders")
    arguments = parser.parse_args()
    if arguments.folder.exists():
        parser.error(f"'{arguments.folder}' exists already")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    programs = find_programs(ROOT, arguments.only)
    if not arguments.prefix:
        subprocess.run([ROOT / "cmake/build"], check=True)
    prefix = (arguments.prefix or ROOT / "build").resolve()
    rewriter = [f"{prefix}/bin/cuke-rewrite", "--targets=cuda,sim,opencl"]
    rewriter += [f"--cuda-arch={arguments.cuda_arch}"] if arguments.cuda_arch else []

    with tempfile.TemporaryDirectory() as scratch:
        bundle = Path(scratch, "bundle").resolve()
        copy_sources(bundle, programs)
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            list(pool.map(lambda each: rewrite(bundle, each, rewriter), programs))
        size = sum(path.stat().st_size for path in bundle.rglob("*"))
        shutil.move(bundle, arguments.folder)
    print(f"{arguments.folder}: {len(programs)} programs, {size / (1 << 20):.1f} MiB")


if __name__ == "__main__":
    main()
