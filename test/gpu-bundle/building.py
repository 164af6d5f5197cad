"""Compiles the runtime, the programs and the CUDA peers."""

import gzip
import shutil
from pathlib import Path

from programs import WORKLOADS, Program
from session import ROOT, Session, Skipped

CXX = ["g++", "-std=c++20", "-O2", "-Wno-attributes", "-Iruntime/include", "-pthread"]


def cuda_tool(name: str) -> Path:
    found = shutil.which(name) or shutil.which(f"/usr/local/cuda/bin/{name}")
    if not found:
        raise Skipped(f"{name} is not installed")
    return Path(found).resolve()


def toolkit_libraries() -> Path:
    return cuda_tool("nvcc").parent.parent / "lib64"


def binary(session: Session, source: Path, suffix: str = "") -> Path:
    path = session.scratch / source.with_suffix(suffix)
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def build_runtime(session: Session) -> None:
    folder = session.scratch / "runtime"
    session.execute("cmake", "-S.", f"-B{folder}", "-DCMAKE_CXX_COMPILER=g++")
    session.execute("cmake", "--build", folder, f"-j{session.jobs}")


def build_program(session: Session, program: Program) -> None:
    """Makes the plain binary and the one with cuke."""
    plain = binary(session, program.source, ".plain")
    session.execute(*CXX, program.source, "-ldl", "-o", plain)

    runtime = session.scratch / "runtime/lib"
    flags = [f"-L{runtime}", f"-Wl,-rpath,{runtime}", "-lcuke_rt", "-ldl"]
    if program.links_driver and session.device == "sim":
        flags += ["-DUSE_DRIVER", "-lcuke_sim"]
    elif program.links_driver:
        flags += ["-DUSE_DRIVER", f"-L{toolkit_libraries()}/stubs", "-lcuda"]
    with_cuke = binary(session, program.source)
    rewritten = binary(session, program.source, ".cpp")
    rewritten.write_bytes(gzip.decompress((ROOT / program.rewritten).read_bytes()))
    session.execute(*CXX, "-iquote.", rewritten, *flags, "-o", with_cuke)


def build_cuda(session: Session, source: Path) -> None:
    # For the card itself, since CUB picks its tuning by architecture.
    architecture = "native" if session.device == "cuda" else "sm_90"
    flags = ["-std=c++20", "-O2", f"-arch={architecture}", "-Ipeers", f"-I{WORKLOADS}"]
    if source.parent.name == "cublas":
        flags += ["-lcublas", f"-Xlinker=-rpath,{toolkit_libraries()}"]
    session.execute(cuda_tool("nvcc"), source, *flags, "-o", binary(session, source))
