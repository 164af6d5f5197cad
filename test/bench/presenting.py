"""Lays out what speed.py measured, as Markdown and as a chart."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from statistics import geometric_mean
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from peers import AUTOMATIC

RIVALS = {"plain": ["plain"], "automatic": AUTOMATIC, "expert": ["expert"]}


@dataclass
class Machine:
    name: str
    cores: int
    flops: float
    bandwidth: float


@dataclass
class Result:
    title: str
    flops: float
    bytes_moved: float
    extra_bytes: int | None
    added_seconds: float
    seconds: dict[str, float] = field(default_factory=dict)

    def lead_over(self, rival: str) -> float | None:
        times = [self.seconds[peer] for peer in RIVALS[rival] if peer in self.seconds]
        return min(times) / self.seconds["cuke"] if times else None


def mean_lead(results: list[Result], rival: str) -> float | None:
    leads = [lead for result in results if (lead := result.lead_over(rival))]
    return geometric_mean(leads) if leads else None


def shown(number: float | None, form: str = ".2f") -> str:
    return "" if number is None else format(number, form)


def markdown(titles: list[str], rows: Iterable[list[str]]) -> str:
    lines = [titles, ["---", *["---:"] * (len(titles) - 1)], *rows]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


def row_for(result: Result) -> list[str]:
    own = result.seconds["cuke"]
    return [
        result.title,
        shown(1e3 * own, ".3g"),
        *(shown(result.lead_over(rival)) for rival in RIVALS),
        shown(result.flops / own / 1e9, ".1f"),
        shown(result.bytes_moved / own / 1e9, ".1f"),
        shown(None if result.extra_bytes is None else result.extra_bytes / 1e6, "+.0f"),
        shown(result.added_seconds, "+.1f"),
    ]


def table(
    machine: Machine,
    results: list[Result],
    shapes: list[Result],
    scale: float,
    runs: int,
) -> str:
    titles = ["Workload", "cuke, ms", *(f"Against {rival}" for rival in RIVALS)]
    titles += ["GFLOP/s", "GB/s", "Memory, MB", "Compile, s"]
    means = [
        "Geometric mean",
        "",
        *(shown(mean_lead(results, rival)) for rival in RIVALS),
    ]
    text = (
        "# Measured speed\n\n"
        f"Written by `test/bench/speed` at scale {scale:g}, from the best of {runs} runs. "
        "[performance.md](performance.md#the-benchmark) gives the method.\n\n"
        f"{machine.cores} cores of {machine.name}. Their measured peaks are "
        f"{machine.flops / 1e9:.0f} GFLOP/s in single precision and "
        f"{machine.bandwidth / 1e9:.1f} GB/s.\n\n"
        + markdown(titles, [*map(row_for, results), means + [""] * 4])
    )
    if not shapes:
        return text
    products = [
        [
            shape.title,
            shown(shape.flops / shape.seconds["cuke"] / 1e9, ".1f"),
            shown(shape.lead_over("expert")),
        ]
        for shape in shapes
    ]
    titles = ["matmul: rows × columns × depth", "GFLOP/s", "Against OpenBLAS"]
    return f"{text}\n{markdown(titles, products)}"


def chart(results: list[Result]) -> str:
    """Each build's speed as a multiple of the plain one's, on a log scale."""
    colours = {"automatic": "#b8b8b8", "expert": "#5b7fa6", "cuke": "#2e8b46"}
    left, top, width, bar, pitch = 130, 56, 560, 7, 29
    speeds = {}
    for result in results:
        own = result.lead_over("plain") or 1
        speeds[result.title] = [
            own / (result.lead_over(peer) or 1) for peer in list(colours)[:2]
        ]
        speeds[result.title].append(own)
    doublings = math.ceil(math.log2(max(2, *map(max, speeds.values()))))
    bottom = top + pitch * len(results)
    size = {"width": str(left + width + 50), "height": str(bottom + 26)}
    svg = Element("svg", {"xmlns": "http://www.w3.org/2000/svg", **size})
    svg.attrib |= {"font-family": "sans-serif", "font-size": "12"}
    SubElement(svg, "rect", size, fill="white")

    def position(speed: float) -> float:
        return left + width * (math.log2(max(speed, 0.5)) + 1) / (doublings + 1)

    def box(x: float, y: float, length: float, height: float, colour: str) -> None:
        place = {"x": x, "y": y, "width": length, "height": height}
        SubElement(
            svg, "rect", {key: f"{at:.0f}" for key, at in place.items()}, fill=colour
        )

    def label(x: float, y: float, text: str, anchor: str = "start") -> None:
        place = {"x": f"{x:.0f}", "y": f"{y:.0f}", "text-anchor": anchor}
        SubElement(svg, "text", place).text = text

    label(left, 18, "Speed as a multiple of the plain -O2 build's (log scale)")
    for index, (peer, colour) in enumerate(colours.items()):
        box(left + 110 * index, 30, 10, 10, colour)
        label(left + 110 * index + 15, 39, peer)
    for power in range(doublings + 1):
        box(position(2**power), top - 4, 1, bottom - top + 4, "#e2e2e2")
        label(position(2**power), bottom + 14, f"{2**power}×", "middle")
    for index, (title, own_speeds) in enumerate(speeds.items()):
        y = top + pitch * index
        label(left - 8, y + 15, title, "end")
        for row, (speed, colour) in enumerate(
            zip(own_speeds, colours.values(), strict=True)
        ):
            box(left, y + bar * row, position(speed) - left, bar, colour)
        label(position(max(own_speeds)) + 5, y + 3 * bar, f"{own_speeds[-1]:.1f}×")
    indent(svg)
    return tostring(svg, encoding="unicode") + "\n"
