"""What a run found, in the shape of results.json."""

from dataclasses import dataclass, field
from typing import Literal

Status = Literal["passed", "failed", "skipped", "unfinished"]


@dataclass
class Check:
    subject: str
    step: str
    status: Status
    detail: str


@dataclass
class Card:
    name: str
    copy_bytes_per_second: float  # Those read and those written both count.


@dataclass
class Timing:
    workload: str
    implementation: str
    seconds: float  # With the arrays in host memory.
    resident_seconds: float | None  # With the arrays in device memory.


@dataclass
class Work:
    """What one call of a workload does."""

    bytes: float
    flops: float
    auto_chose: str = ""

    @property
    def is_streaming(self) -> bool:
        """With so little arithmetic, every card waits for its memory."""
        return self.flops < 2 * self.bytes


@dataclass
class Results:
    device: str
    card: Card | None = None
    checks: list[Check] = field(default_factory=list)
    work: dict[str, Work] = field(default_factory=dict)
    timings: list[Timing] = field(default_factory=list)
    elapsed_seconds: float = 0

    @property
    def succeeded(self) -> bool:
        return all(check.status in ("passed", "skipped") for check in self.checks)

    def share_of_copy(self, timing: Timing) -> float | None:
        """How near a streaming workload comes to the card's copy bandwidth."""
        work = self.work[timing.workload]
        if not (self.card and timing.resident_seconds and work.is_streaming):
            return None
        return work.bytes / timing.resident_seconds / self.card.copy_bytes_per_second
