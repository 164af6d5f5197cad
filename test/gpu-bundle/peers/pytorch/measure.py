"""Gives PyTorch the calls that workloads saved, and prints a line of JSON for each."""

import argparse
import json
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias

import torch
import workloads
from torch import Tensor

Argument: TypeAlias = Tensor | int | float
Function = Callable[..., Tensor | tuple[Tensor, ...]]


def load(path: Path) -> Tensor:
    dtype = getattr(torch, path.suffix[1:])
    count = path.stat().st_size // dtype.itemsize
    # The copy is in ordinary memory, as the workload's arrays are.
    return torch.from_file(str(path), size=count, dtype=dtype).clone()


def saved(folder: Path, *kinds: str) -> list[Path]:
    """In order of position; see test/workloads/saved_call.h."""
    found = {
        int(path.stem.removeprefix(kind)): path
        for kind in kinds
        for path in folder.glob(f"{kind}*")
    }
    return [found[position] for position in sorted(found)]


def fastest(call: Callable[[], object], device: str) -> float:
    """As in test/workloads/timing.h, after a call that has warmed up."""
    times: list[float] = []
    end = time.perf_counter() + 0.3
    while len(times) < 3 or time.perf_counter() < end:
        start = time.perf_counter()
        call()
        getattr(torch, device).synchronize()
        times.append(time.perf_counter() - start)
    return min(times)


def relative_error(found: Tensor, wanted: Tensor) -> float:
    """A short result stands for one that ends in zeros."""
    wanted = wanted.to(found.device).double()
    padded = torch.zeros_like(wanted)
    padded[: found.numel()] = found.flatten()
    return float((padded - wanted).norm() / wanted.norm())


def measure(
    function: Function, arguments: list[Argument], wanted: list[Tensor], device: str
) -> dict[str, float]:
    def on_device() -> list[Argument]:
        return [a.to(device) if isinstance(a, Tensor) else a for a in arguments]

    def call(values: list[Argument]) -> tuple[Tensor, ...]:
        results = function(*values)
        return results if isinstance(results, tuple) else (results,)

    def with_transfers() -> None:
        for copy, result in zip(on_host, call(on_device()), strict=True):
            copy.copy_(result)

    resident = on_device()
    results = call(resident)
    on_host = [result.to("cpu", copy=True) for result in results]
    return {
        "error": sum(map(relative_error, results, wanted)),
        "resident_seconds": fastest(lambda: call(resident), device),
        "seconds": fastest(with_transfers, device),
    }


def measure_workload(folder: Path, function: Function, device: str) -> None:
    arguments = [
        load(path).item() if path.name.startswith("scalar") else load(path)
        for path in saved(folder, "scalar", "array")
    ]
    wanted = [load(path) for path in saved(folder, "result")]
    modes = {"eager": function, "compiled": torch.compile(function, dynamic=False)}
    for mode, callee in modes.items():
        line: dict[str, object] = {"workload": folder.name, "mode": mode}
        try:
            line |= measure(callee, arguments, wanted, device)
        except RuntimeError as error:  # Such as too little memory.
            line["exception"] = str(error)[:500]
        print(json.dumps(line), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("device", choices=["cuda", "cpu"])
    parser.add_argument("folders", nargs="+", type=Path, help="named as the workloads")
    arguments = parser.parse_args()
    # cuke keeps the full precision of a float.
    torch.backends.cudnn.allow_tf32 = False
    for folder in arguments.folders:
        if function := getattr(workloads, folder.name, None):
            measure_workload(folder, function, arguments.device)


if __name__ == "__main__":
    main()
