"""Plays the conformance scenarios through one client's driver. See README.md."""

import argparse
import asyncio
import sys
import tomllib
import traceback
from contextlib import AsyncExitStack
from pathlib import Path

from .driver import start_driver
from .reference import start_reference
from .scenario import ScenarioRun

MAX_CONCURRENT_SCENARIOS = 8


def load_scenarios(name_filter):
    paths = sorted((Path(__file__).parent / "scenarios").glob("*.toml"))
    scenarios = [scenario | {"name": f"{path.stem}: {scenario['name']}"}
                 for path in paths for scenario in tomllib.loads(path.read_text())["scenario"]]
    return [scenario for scenario in scenarios if name_filter in scenario["name"]]


async def run_scenarios(options):
    """Returns whether each scenario passed."""
    async def run_scenario(scenario):
        async with semaphore:
            try:
                await ScenarioRun(scenario, driver, reference, options.seed).run()
            except Exception:
                print(f"FAILED {scenario['name']}\n{traceback.format_exc(-2)}", flush=True)
                return False
            print(f"passed {scenario['name']}", flush=True)
            return True

    scenarios = load_scenarios(options.only)
    semaphore = asyncio.Semaphore(MAX_CONCURRENT_SCENARIOS)
    async with AsyncExitStack() as stack:
        reference = await stack.enter_async_context(start_reference())
        driver = await stack.enter_async_context(start_driver(options.driver))
        results = [await run_scenario(scenario) for scenario in scenarios
                   if scenario.get("exclusive")]
        return results + await asyncio.gather(
            *(run_scenario(scenario) for scenario in scenarios if not scenario.get("exclusive")))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="run the scenarios whose names have this text")
    parser.add_argument("--seed", type=int, default=1, help="for the random orders and faults")
    parser.add_argument("driver", nargs="+", help="the driver's command line")
    results = asyncio.run(run_scenarios(parser.parse_args()))
    print(f"{results.count(True)} passed, {results.count(False)} failed")
    return 0 if results and all(results) else 1


sys.exit(main())
