"""Times every feature through each interface, checks that they agree, and ranks the worst gaps.

A cell is the best of several runs, divided by its item count. It is blank if the interface does not
offer the job, or would need a call for each of thousands of items.
"""

import argparse
import re
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from . import report
from .interfaces import Harness
from .job import ALL_INTERFACES, Job
from .jobs import list_all_jobs
from .measure import measure_row

RESERVED_S = 0.25  # For each row that is still to come.


def parse_pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text, re.IGNORECASE)
    except re.error as cause:
        raise argparse.ArgumentTypeError(str(cause)) from None


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("./dev bench", description=__doc__)
    for column in ("job", "input", "interface"):
        parser.add_argument(f"--{column}", default="", metavar="REGEX", type=parse_pattern,
                            help=f"only where the {column} matches")
    parser.add_argument("--row-seconds", type=float, default=8, metavar="S",
                        help="the time for a row, set-up included (default %(default)s)")
    parser.add_argument("--seconds", type=float, default=280, metavar="S",
                        help="the time for all of them (default %(default)s)")
    parser.add_argument("--check", action="store_true",
                        help="only check the answers, and take as long as that needs")
    parser.add_argument("--list", action="store_true", help="only print the selected rows")
    return parser.parse_args()


def select_interfaces(job: Job, columns: Sequence[str]) -> list[str]:
    return [name for name in columns if name in job.interfaces]


def check_answers(jobs: Sequence[Job], columns: Sequence[str], harness: Harness) -> bool:
    rows = [
        measure_row(job, select_interfaces(job, columns), harness, single_run=True) for job in jobs]
    notes = [f"{row.job.name} on {row.job.label} by {interface}: {note}"
             for row in rows for interface, note in row.notes.items()]
    print(*notes, f"{sum(len(row.runs) for row in rows)} cells of {len(rows)} rows agree", sep="\n")
    return not notes


def time_rows(jobs: Sequence[Job], columns: Sequence[str], harness: Harness, row_s: float,
              total_s: float) -> bool:
    """When time is short, a row has only its first interface; when it is up, none."""
    print(report.format_table_header(columns))
    rows, deadline = list[report.Row](), time.monotonic() + total_s
    for job in jobs:
        interfaces = select_interfaces(job, columns)
        if (remaining_s := deadline - time.monotonic()) > 0:
            available_s = remaining_s - RESERVED_S * (len(jobs) - len(rows))
            rows.append(measure_row(job, interfaces, harness, row_s, min(row_s, available_s)))
        else:
            rows.append(report.Row(job, notes=dict.fromkeys(interfaces, report.SKIPPED)))
        print(report.format_table_row(rows[-1], columns), flush=True)
    print("", *report.format_ranking(rows), sep="\n")
    return all(report.FAILED not in row.notes.values() for row in rows)


def main(arguments: argparse.Namespace, temporary_directory: Path) -> bool:
    columns = list(filter(arguments.interface.search, ALL_INTERFACES))
    jobs = [job for job in list_all_jobs(temporary_directory) if select_interfaces(job, columns)
            and arguments.job.search(job.name) and arguments.input.search(job.label)]
    if not jobs:
        sys.exit("bench: no row matches")
    if arguments.list:
        print(*(f"{job.name} | {job.label}" for job in jobs), sep="\n")
        return True
    with closing(Harness()) as harness:
        if arguments.check:
            return check_answers(jobs, columns, harness)
        return time_rows(jobs, columns, harness, arguments.row_seconds, arguments.seconds)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory:
        sys.exit(0 if main(parse_arguments(), Path(directory)) else 1)
