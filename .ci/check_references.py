"""check_references.py BIN DIRECTORY: compares results with an oracle and reference lengths."""

import random
import re
import runpy
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

BIN, DIRECTORY = map(Path, sys.argv[1:])
CASES = runpy.run_path(str(DIRECTORY / "cases/run"))
ORACLE = runpy.run_path(str(DIRECTORY / "reference/oracle.py"))

Point = tuple[float, float]
Expectation = tuple[str, dict[str, Any]]  # A command, and what its reply must contain.


def check_replies(send_commands: Any, expectations: list[Expectation]) -> bool:
    replies = send_commands([command for command, _ in expectations])
    for (command, expected), reply in zip(expectations, replies):
        if not CASES["holds"](reply, expected):
            print(f"{command}\n  expected {expected}\n  got      {reply}")
            return False
    return len(expectations) > 0


def get_oracle_path(view: Any, start: Point, goal: Point) -> dict[str, Any]:
    if not (view.on_map(start) and view.on_map(goal)):
        return {"status": "OFF_MAP"}
    if view.cell(start) not in view.standable:
        return {"status": "START_BLOCKED"}
    if view.cell(goal) not in view.standable:
        return {"status": "GOAL_BLOCKED"}
    cost = view.costs(start).get(view.cell(goal))
    return {"status": "UNREACHABLE"} if cost is None else {"status": "FOUND", "cost": cost}


def generate_queries(rng: random.Random, view: Any, mover: str) -> Iterator[Expectation]:
    def generate_position() -> Point:
        # Cell corners and centres are the edge cases, so most positions fall on them.
        subdivisions = rng.choice([1, 2, 2, 1024])
        x, y = (rng.randint(-1, side * subdivisions) / subdivisions * view.cell_size + origin
                for side, origin in zip((view.width, view.height), view.origin))
        return x, y

    for index in range(100):
        start, goal = generate_position(), generate_position()
        arguments = f"random {start[0]} {start[1]} {goal[0]} {goal[1]} {mover}"
        yield f"barrier {arguments}", {"status": view.barrier(start, goal)}
        if index % 4 == 0:
            yield f"path {arguments}", get_oracle_path(view, start, goal)


def check_random_map(seed: int) -> bool:
    rng = random.Random(seed)
    width, height = rng.randint(4, 70), rng.randint(4, 24)
    wall_weight = rng.choice([0.2, 2, 8, 25])
    weights = [100, wall_weight, wall_weight / 3]
    rows = ["".join(rng.choices(".#~", weights, k=width)) for _ in range(height)]
    cell_size = rng.choice([1, 0.5, 32, 0.1, 1 / 3, 13.37])
    origin = [rng.choice([0, -0.5, -17.3, 250.77]) * cell_size for _axis in "xy"]
    sizes = [1, 1, 2, 3] if wall_weight > 1 else [2, 4, 5, 8, 16]
    expectations: list[Expectation] = []
    for diagonals in ("strict", "none", "one_side", "always"):
        size, flies = rng.choice(sizes), rng.random() < 0.3
        view = ORACLE["View"](rows, size, flies, diagonals, cell_size, origin)
        mover = f"size={size} flies={str(flies).lower()} diagonals={diagonals}"
        expectations += generate_queries(rng, view, mover)
    settings = [f"cell_size={cell_size}", f"origin={origin[0]},{origin[1]}"]
    with CASES["serve_pictures"](BIN, {"random": (rows, settings)}) as send_commands:
        return check_replies(send_commands, expectations)


def create_path_expectation(name: str, fields: list[str]) -> Expectation:
    *cells, length = fields[-5:]
    ends = " ".join(f"{cell}.5" for cell in cells)
    return f"path {name} {ends}", {"status": "FOUND", "length": float(length)}


def check_scenario_lengths(grid: Path) -> bool:
    """Queries through the library, and then through TCP."""
    expectations = []
    for scenario in grid.parent.glob(f"{grid.stem}.*.scen"):
        subprocess.run([BIN / "gridwalk-bench", "path", grid, scenario], check=True,
                       stdout=subprocess.DEVNULL)
        lines = scenario.read_text().splitlines()[1:]
        expectations += [create_path_expectation(grid.stem, line.split()) for line in lines]
    with CASES["serve"](BIN, grid) as send_commands:
        return check_replies(send_commands, expectations)


def create_patch_edits(rows: list[str], left: int, top: int) -> Iterator[Expectation]:
    for y, row in enumerate(rows, top):
        for run in re.finditer(r"\.+|@+", row):
            block = f"{left + run.start()} {y} {len(run[0])} 1"
            yield f"set changing {block} {int('.' in run[0])}", {"status": "OK"}


def check_edited_lengths(scenario: Path) -> bool:
    """The grid starts all floor. P pastes a patch into it, and Q queries a path."""
    patches = [text.split() for text in
               re.findall(r"^map\n([.@\n]+)", scenario.with_suffix(".patch").read_text(), re.M)]
    lines = [line.split() for line in scenario.read_text().splitlines() if line]
    size = {name: int(rest[0]) for name, *rest in lines if name in ("width", "height")}
    expectations: list[Expectation] = [("scene changing field", {"status": "OK"})]
    for kind, *fields in lines:
        if kind == "P":
            patch, left, top = map(int, fields[1:])
            expectations += create_patch_edits(patches[patch], left, top)
        elif kind == "Q":
            expectations.append(create_path_expectation("changing", fields))
    field = ["." * size["width"]] * size["height"]
    with CASES["serve_pictures"](BIN, {"field": (field, [])}) as send_commands:
        return check_replies(send_commands, expectations)


if __name__ == "__main__":
    results = [check_random_map(seed) for seed in range(24)]
    results += map(check_scenario_lengths, sorted(DIRECTORY.glob("bench/maps/*.map")))
    results += map(check_edited_lengths, DIRECTORY.glob("bench/edits/*.scen"))
    print(f"{sum(results)} passed, {results.count(False)} failed")
    sys.exit(not all(results))
