"""The same programs in NumPy and under torch.compile. Run as PEER NAME FOLDER."""

import math
import sys
import time
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import TypeAlias

import numpy as np

STENCIL_STEPS = 20
# What is used here of the NumPy interface, PyTorch's tensors have too.
Array: TypeAlias = np.ndarray


def chain(xp: ModuleType, a: Array, b: Array, c: Array) -> Array:
    affine = a * b + c
    return affine.clip(min=0) / xp.sqrt(a * a + b * b + 1) - 0.5 * affine


def softmax(xp: ModuleType, x: Array) -> Array:
    if xp is not np:
        return xp.softmax(x, -1)
    weights = np.exp(x - x.max(-1, keepdims=True))
    weights /= weights.sum(-1, keepdims=True)
    return weights


def layer_norm(xp: ModuleType, x: Array, gamma: Array, beta: Array) -> Array:
    if xp is not np:
        return xp.nn.functional.layer_norm(x, gamma.shape, gamma, beta)
    centred = x - x.mean(1, keepdims=True)
    variance = (centred * centred).mean(1, keepdims=True)
    return centred / np.sqrt(variance + 1e-5) * gamma + beta


def perceptron(
    xp: ModuleType, x: Array, w1: Array, b1: Array, w2: Array, b2: Array
) -> Array:
    return (x @ w1 + b1).clip(min=0) @ w2 + b2


def nearest(xp: ModuleType, points: Array, centres: Array) -> Array:
    return ((points[:, None] - centres) ** 2).sum(2).argmin(1)


def stencil(xp: ModuleType, u: Array) -> Array:
    for _ in range(STENCIL_STEPS):
        v = np.pad(u, 1) if xp is np else xp.nn.functional.pad(u, (1, 1, 1, 1))
        u = 0.25 * (v[:-2, 1:-1] + v[2:, 1:-1] + v[1:-1, :-2] + v[1:-1, 2:])
    return u


def filter_sum(xp: ModuleType, x: Array) -> Array:
    # torch.compile cannot fuse a mask, so it is given the form that it can.
    kept = x[x > 0.25] if xp is np else xp.where(x > 0.25, x, 0)
    return kept.sum().reshape(1)


def attention(xp: ModuleType, q: Array, k: Array, v: Array) -> Array:
    return softmax(xp, q @ k.swapaxes(1, 2) / math.sqrt(q.shape[2])) @ v


def fastest(call: Callable[[], object]) -> float:
    """As in test/workloads/timing.h."""
    call()
    times: list[float] = []
    while len(times) < 3 or sum(times) < 0.3:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return min(times)


def main(peer: str, name: str, folder: Path) -> None:
    arguments = [np.load(path) for path in sorted(folder.glob("[0-9].npy"))]
    program, xp = globals()[name], np
    if peer == "torch":
        import torch

        arguments = [torch.from_numpy(array) for array in arguments]
        program, xp = torch.compile(program, fullgraph=True), torch
    print(f"seconds {fastest(lambda: program(xp, *arguments)):.9f}")
    np.save(folder / "result.npy", np.asarray(program(xp, *arguments)))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], Path(sys.argv[3]))
