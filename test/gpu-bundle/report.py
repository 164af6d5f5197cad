"""Writes results as a table and as JSON."""

import json
from collections import Counter
from dataclasses import asdict

from results import Results, Timing

CUKE_ON_GPU = "cuke"
CUKE_ON_CPU = "cuke on the CPU"


def as_json(results: Results) -> str:
    fields = asdict(results)
    for entry, timing in zip(fields["timings"], results.timings, strict=True):
        entry["share_of_copy"] = results.share_of_copy(timing)
    return json.dumps(fields, indent=1) + "\n"


def timing_line(results: Results, timing: Timing) -> str:
    resident, share = timing.resident_seconds, results.share_of_copy(timing)
    auto_chose = results.work[timing.workload].auto_chose
    chosen = {"cuda": CUKE_ON_GPU, "cpu": CUKE_ON_CPU}.get(auto_chose)
    return (
        f"{timing.workload:26} {timing.implementation:17}"
        f" {'' if resident is None else f'{resident * 1e3:.3f}':>11}"
        f" {'' if share is None else f'{share:.0%}':>8}"
        f" {timing.seconds * 1e3:14.3f}"
        f"{'  auto' if timing.implementation == chosen else ''}"
    )


def timing_lines(results: Results) -> list[str]:
    if not results.card:
        return ["No GPU ran, so there are no times."]
    bandwidth = results.card.copy_bytes_per_second / 1e9
    timings = sorted(results.timings, key=lambda timing: timing.workload)
    return [
        f"{results.card.name}, which copies at {bandwidth:.0f} GB/s",
        "",
        f"{'workload':26} implementation    resident ms  of copy host arrays ms",
        *(timing_line(results, timing) for timing in timings),
    ]


def check_lines(results: Results) -> list[str]:
    counts = Counter((check.step, check.status) for check in results.checks)
    lines = [f"{'step':25}  passed  failed skipped unfinished"]
    lines += [
        f"{step:25} {counts[step, 'passed']:7} {counts[step, 'failed']:7}"
        f" {counts[step, 'skipped']:7} {counts[step, 'unfinished']:10}"
        for step in dict.fromkeys(check.step for check in results.checks)
    ]
    lines.append("")
    lines += [
        f"{check.status}: {check.subject}: {check.step}: {check.detail}"
        for check in results.checks
        if check.status in ("failed", "skipped")
    ]
    return lines


def as_table(results: Results) -> str:
    verdict = "PASSED" if results.succeeded else "FAILED"
    ending = f"{verdict} on {results.device} in {results.elapsed_seconds:.0f} s"
    return "\n".join([*check_lines(results), "", *timing_lines(results), "", ending])
