"""Fills one row of the table, in bounded time."""

import math
import signal
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from subprocess import CalledProcessError

from .run_result import AnswerError, RunResult
from .interfaces import Harness
from .job import ProcessJob, Job, Script
from .report import FAILED, SKIPPED, TIMED_OUT, Row

MIN_CELL_S = 0.03  # A cell repeats its script for this long,
WARM_UP_S = 0.25  # and at least twice unless the first run took this long.
SETUP_TIMEOUT_S = 120  # For what is not being timed.


class CellTimeoutError(Exception):
    pass


@contextmanager
def limit_time(seconds: float) -> Iterator[None]:
    def raise_timeout(*_: object) -> None:
        raise CellTimeoutError

    signal.signal(signal.SIGALRM, raise_timeout)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def find_fastest_run(script: Script | ProcessJob, harness: Harness, interface: str) -> RunResult:
    started = time.monotonic()
    runs = [script.run(harness, interface)]
    while time.monotonic() - started < (WARM_UP_S if len(runs) == 1 else MIN_CELL_S):
        runs.append(script.run(harness, interface))
        runs[-1].require_equal(runs[0], "its first run")
    return min(runs, key=lambda run: run.seconds)


def measure_row(job: Job, interfaces: Sequence[str], harness: Harness,
                limit_s: float = SETUP_TIMEOUT_S, budget_s: float = math.inf, *,
                single_run: bool = False) -> Row:
    """Stops a cell after `limit_s`. After the first, starts only those likely to fit `budget_s`."""
    script = job.create_script()
    row, elapsed_s = Row(job, script.item_count), list[float]()
    for interface in interfaces:
        if elapsed_s and sum(elapsed_s) + elapsed_s[0] > budget_s:
            row.notes[interface] = SKIPPED
            continue
        try:
            with limit_time(SETUP_TIMEOUT_S):
                harness.prepare(interface, script.test_map)
            started = time.monotonic()
            with limit_time(limit_s):
                run = (script.run(harness, interface) if single_run
                       else find_fastest_run(script, harness, interface))
            elapsed_s.append(time.monotonic() - started)
            for other, other_run in row.runs.items():
                run.require_equal(other_run, other)
            row.runs[interface] = run
        except CellTimeoutError:
            row.notes[interface] = TIMED_OUT
            elapsed_s.append(limit_s)
            harness.close()
        except (AnswerError, OSError, CalledProcessError) as error:
            print(f"bench: {job.name} on {job.label} by {interface}: {error}", file=sys.stderr)
            row.notes[interface] = FAILED
            harness.close()
    return row
