"""The table, and the ranking of the gaps in it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from statistics import median_high

from .run_result import RunResult
from .job import Job

MIN_GAP_FACTOR = 10  # Times a neighbor.
MIN_GROWTH_FACTOR = 3  # Times an item of the next smaller size. Less may be the caches alone.
MAX_RANKED_GAPS = 40

SKIPPED, TIMED_OUT, FAILED = "skipped", "timed out", "FAILED"

# The interface that each one is built on, or most resembles.
BASELINE_INTERFACES = {
    "TCP": "library", "Java": "TCP", "Python": "TCP", "Node.js": "TCP", "CLI": "TCP", "HTTP": "CLI"}


@dataclass
class Row:
    job: Job
    item_count: int = 1
    runs: dict[str, RunResult] = field(default_factory=dict)  # The best of each interface.
    notes: dict[str, str] = field(default_factory=dict)  # Why an interface has none.

    def get_item_seconds(self, interface: str) -> float:
        return self.runs[interface].seconds / self.item_count


@dataclass(frozen=True)
class Gap:
    factor: float
    row: Row
    interface: str
    baseline: str


def format_duration(seconds: float) -> str:
    for unit, scale in [("s", 1.0), ("ms", 1e-3), ("µs", 1e-6), ("ns", 1e-9)]:
        if (value := float(f"{seconds / scale:.2g}")) >= 1:
            break
    return f"{value:g} {unit}"


def format_table_header(interfaces: Sequence[str]) -> str:
    return (_format_line("job", "input", "per", *interfaces) + "\n"
            + "|---" * 3 + "|--:" * len(interfaces) + "|")


def format_table_row(row: Row, interfaces: Sequence[str]) -> str:
    cells = [
        format_duration(row.get_item_seconds(name)) if name in row.runs else row.notes.get(
            name, "") for name in interfaces]
    return _format_line(row.job.name, row.job.label, row.job.unit, *cells)


def find_gaps(rows: Sequence[Row]) -> list[Gap]:
    """The worst of each row that has any, the widest first."""
    found = ([*_compare_rows(row, rows), *_compare_interfaces(row, rows)] for row in rows
             if row.runs)
    worst = (max(of_row, key=lambda gap: gap.factor) for of_row in found if of_row)
    return sorted(worst, key=lambda gap: -gap.factor)


def format_ranking(rows: Sequence[Row]) -> Iterator[str]:
    yield _format_line("gap", "job", "input", "interface", "time", "baseline")
    yield "|--:|---|---|---|--:|---|"
    for row in rows:
        for interface, note in row.notes.items():
            if note == TIMED_OUT:
                yield _format_line("", row.job.name, row.job.label, interface, note, "")
    ranked = find_gaps(rows)
    for gap in ranked[:MAX_RANKED_GAPS]:
        job = gap.row.job
        yield _format_line(f"{gap.factor:,.0f}x", job.name, job.label, gap.interface,
                           format_duration(gap.row.get_item_seconds(gap.interface)), gap.baseline)
    if ranked[MAX_RANKED_GAPS:]:
        yield f"\nAnd {len(ranked) - MAX_RANKED_GAPS} smaller gaps."


def _compare_rows(row: Row, rows: Sequence[Row]) -> Iterator[Gap]:
    """By the row's first interface, which has the lowest overhead."""
    job, interface = row.job, next(iter(row.runs))
    others = [other for other in rows if other is not row and interface in other.runs]
    same_job = [other for other in others if other.job.name == job.name]
    smaller = [other for other in same_job
               if other.job.input == job.input and other.job.size < job.size]
    plain = [other for other in others
             if other.job.name == job.name.split(",")[0] and other.job.label == job.label]
    # An input that is slow for the plain job is ranked once, not again for each variant.
    peers = [other for other in same_job if other.job.size == job.size and not plain]
    for neighbors, min_factor, relation in [(smaller[-1:], MIN_GROWTH_FACTOR, "grows from"),
                                            (peers, MIN_GAP_FACTOR, "the median input,"),
                                            (plain, MIN_GAP_FACTOR, "the plain job on")]:
        if neighbors:
            cost, label = median_high((other.get_item_seconds(interface), other.job.label)
                                      for other in neighbors)
            if cost and (factor := row.get_item_seconds(interface) / cost) >= min_factor:
                yield Gap(factor, row, interface, f"{relation} {label}: {format_duration(cost)}")


def _compare_interfaces(row: Row, rows: Sequence[Row]) -> Iterator[Gap]:
    """An interface may cost what the one baseline it does, and its cheapest call for each call."""
    for interface, run in row.runs.items():
        if run.calls and (baseline := BASELINE_INTERFACES.get(interface, "")) in row.runs:
            runs = (other.runs[interface] for other in rows if interface in other.runs)
            min_call_s = min(other.seconds / other.calls for other in runs if other.calls)
            expected_s = row.runs[baseline].seconds + run.calls * min_call_s
            if run.seconds >= MIN_GAP_FACTOR * expected_s:
                yield Gap(
                    run.seconds / expected_s, row, interface,
                    f"{baseline} and the calls: {format_duration(expected_s / row.item_count)}")


def _format_line(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"
