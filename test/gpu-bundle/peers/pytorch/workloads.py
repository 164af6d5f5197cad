"""The workloads as a user of PyTorch would write them.

A function has its workload's name and its kernel's parameters, less those that are
only written. Arrays come flat, and it returns a tensor for each result.
"""

import torch
from torch import Tensor
from torch.nn import functional


def black_scholes(
    n: int, spot: Tensor, strike: Tensor, years: Tensor, rate: float, volatility: float
) -> tuple[Tensor, Tensor]:
    spread = volatility * years.sqrt()
    d1 = ((spot / strike).log() + (rate + 0.5 * volatility**2) * years) / spread
    discounted = strike * (-rate * years).exp()
    call = spot * torch.special.ndtr(d1) - discounted * torch.special.ndtr(d1 - spread)
    return call, call - spot + discounted


def blur(height: int, width: int, image: Tensor) -> Tensor:
    image = image.view(height, width)
    across = (image[:, :-2] + image[:, 1:-1] + image[:, 2:]) / 3
    return functional.pad((across[:-2] + across[1:-1] + across[2:]) / 3, (1, 1, 1, 1))


def conv2d(
    batch: int,
    channels: int,
    filters: int,
    height: int,
    width: int,
    images: Tensor,
    weights: Tensor,
) -> Tensor:
    return functional.conv2d(
        images.view(batch, channels, height, width),
        weights.view(filters, channels, 3, 3),
    )


def dot(n: int, x: Tensor, y: Tensor) -> Tensor:
    return x @ y


def elementwise_chain(a: Tensor, b: Tensor, c: Tensor) -> Tensor:
    affine = a * b + c
    return affine.relu() / (a * a + b * b + 1).sqrt() - 0.5 * affine


def filter(n: int, x: Tensor, threshold: float) -> Tensor:
    return x[x > threshold]


def gram(rows: int, cols: int, a: Tensor) -> Tensor:
    a = a.view(rows, cols)
    return a.T @ a


def histogram(n: int, x: Tensor, low: float, high: float, bins: int) -> Tensor:
    return x.clamp(low, high).histc(bins, low, high).int()


def jacobi2d(n: int, steps: int, u: Tensor) -> Tensor:
    u = u.view(n, n).clone()
    for _ in range(steps):
        # Or else torch.compile would unroll the steps, and take minutes.
        torch._dynamo.graph_break()
        jacobi_step(u)
    return u


def jacobi_step(u: Tensor) -> None:
    u[1:-1, 1:-1] = 0.25 * (u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:])


def layer_norm(rows: int, cols: int, x: Tensor, gamma: Tensor, beta: Tensor) -> Tensor:
    return functional.layer_norm(x.view(rows, cols), (cols,), gamma, beta, 1e-5)


def matmul(rows: int, cols: int, depth: int, a: Tensor, b: Tensor) -> Tensor:
    return a.view(rows, depth) @ b.view(depth, cols)


def nbody(n: int, x: Tensor, y: Tensor, z: Tensor, mass: Tensor) -> tuple[Tensor, ...]:
    dx, dy, dz = (each[None, :] - each[:, None] for each in (x, y, z))
    r2 = dx * dx + dy * dy + dz * dz + 1e-3
    pull = mass / (r2 * r2.sqrt())
    return tuple((pull * each).sum(1) for each in (dx, dy, dz))


def rescal(
    batch: int, dim: int, e: Tensor, proj: Tensor, h: Tensor, t: Tensor, r: Tensor
) -> Tensor:
    e, proj = e.view(-1, dim), proj.view(-1, dim, dim)
    return torch.einsum("bi,bij,bj->b", e[h], proj[r], e[t])


def saxpy(n: int, a: float, x: Tensor, y: Tensor) -> Tensor:
    return torch.add(y, x, alpha=a)


def softmax_rows(rows: int, cols: int, x: Tensor) -> Tensor:
    return x.view(rows, cols).softmax(1)


def spmv_csr(
    rows: int, row_start: Tensor, column: Tensor, value: Tensor, x: Tensor
) -> Tensor:
    return torch.sparse_csr_tensor(row_start, column, value, (rows, rows)) @ x


def transe(
    batch: int, dim: int, e: Tensor, relations: Tensor, h: Tensor, t: Tensor, r: Tensor
) -> Tensor:
    e, relations = e.view(-1, dim), relations.view(-1, dim)
    return (e[h] - e[t] + relations[r]).norm(dim=1)


def transr(
    batch: int,
    dim: int,
    e: Tensor,
    relations: Tensor,
    proj: Tensor,
    h: Tensor,
    t: Tensor,
    r: Tensor,
) -> Tensor:
    e, relations = e.view(-1, dim), relations.view(-1, dim)
    projected = torch.einsum("bi,bij->bj", e[h] - e[t], proj.view(-1, dim, dim)[r])
    return projected + relations[r]
