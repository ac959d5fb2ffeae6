"""Times the service through TCP, beside the library and Redis.

Usage: benchmark_wire.py MAP_DIRECTORY [SECONDS]

MAP_DIRECTORY holds NAME.map with NAME.near.scen and NAME.far.scen. Each server runs on the first
core, and each load generator on the second.
"""

import contextlib
import csv
import json
import os
import socket
import statistics
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

sys.path.append(str(Path(__file__).resolve().parents[1]))
from programs import BIN, ENVIRONMENT, serve  # noqa: E402

MAP_DIRECTORY = Path(sys.argv[1]).resolve()
SECONDS = float(sys.argv[2]) if len(sys.argv) > 2 else 2
ON_FIRST, ON_SECOND = (("taskset", "-c", str(c)) for c in sorted(os.sched_getaffinity(0))[:2])


def run_program(*command: str | Path) -> str:
    return subprocess.check_output([*ON_SECOND, *command], text=True, env=ENVIRONMENT)


def run_load(address: str, options: str, seconds: float = SECONDS) -> Any:
    return json.loads(
        run_program(
            BIN / "gridwalk",
            "--server",
            address,
            "--json",
            "load",
            f"duration={seconds}",
            *options.split(),
        )
    )


def measure_batch_ratio(address: str, grid: Path, kind: str, distance: str) -> float:
    """The rate of batches of 1,000 through TCP, as a fraction of the library's."""
    scenario = grid.with_suffix(f".{distance}.scen")
    pairs = run_program(BIN / "gridwalk-bench", kind, grid, scenario).split()
    results = dict(pair.split("=") for pair in pairs)
    report = run_load(
        address,
        f"mix={kind} batch=1000 connections=1 pipeline=16 map={grid.stem} " f"scenario={scenario}",
    )
    return float(report["total"]["items_per_s"] * float(results["ns"]) / 1e9)


@contextlib.contextmanager
def serve_redis() -> Iterator[str]:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = str(probe.getsockname()[1])
    command = [*ON_FIRST, "redis-server", "--bind", "127.0.0.1", "--port", port, "--save", ""]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        try:
            next(line for line in server.stdout if "Ready to accept" in line)
            yield port
        finally:
            server.kill()


def measure_redis_gets(port: str, pipeline: int, count: int) -> float:
    table = run_program(
        "redis-benchmark",
        "-h",
        "127.0.0.1",
        "-p",
        port,
        "-t",
        "get",
        "-c",
        "50",
        "-P",
        str(pipeline),
        "-n",
        str(count),
        "--csv",
    )
    return float(next(csv.DictReader(table.splitlines()))["rps"])


def main() -> None:
    grids = sorted(MAP_DIRECTORY.glob("*.map"))
    with serve(BIN, "--threads", "1", *grids, launcher=ON_FIRST) as server, serve_redis() as port:
        address = server.address
        for kind, distance in ("barrier", "near"), ("path", "near"), ("path", "far"):
            ratios = [measure_batch_ratio(address, grid, kind, distance) for grid in grids]
            print(
                f"batches of {distance} {kind}s: {statistics.geometric_mean(ratios):.0%} of the "
                f"library's rate, {min(ratios):.0%} at worst"
            )
        for pipeline in 1, 16, 64:
            total = run_load(address, f"mix=barrier connections=50 pipeline={pipeline}")["total"]
            redis_rate = measure_redis_gets(port, pipeline, total["requests"])
            print(
                f"single barriers, pipeline {pipeline}: {total['requests_per_s']}/s, "
                f"{total['requests_per_s'] / redis_rate:.0%} of Redis's {redis_rate:.0f}/s; cores: "
                f"server {total['server_cores']}, generator {total['generator_cores']}"
            )
        report = run_load(address, "mix=game scenes=500 agents=10", 15 * SECONDS)
        print(
            f"game: {report['game']}, p99.9 {report['total']['p99.9_us']} us, "
            f"{report['total']['server_cores']} server cores"
        )


main()
