"""Runs the steps of one scenario."""

import asyncio
import random
from contextlib import AsyncExitStack
from itertools import count

from .client_steps import ClientSteps
from .driver import ClientError
from .fault_steps import FaultSteps

STEP_TIMEOUT_S = 60
SCENARIO_IDS = count()


class ScenarioRun:
    def __init__(self, scenario, driver, reference, seed):
        self._scenario, self._driver, self._reference = scenario, driver, reference
        self._seed = seed
        self._id = next(SCENARIO_IDS)
        self._clients, self._background = {}, []

    async def run(self):
        async with AsyncExitStack() as exit_stack:
            self._faults = FaultSteps(self._driver, exit_stack)
            for name, flags in self._scenario["servers"].items():
                await self._faults.add_server(name, flags)
                if self._scenario.get("start_servers", True):
                    await self._faults.start(name)
            try:
                for step in [*self._scenario["steps"], {"do": "join"}]:
                    await self._start_step(step)
            finally:
                for task in self._background:
                    task.cancel()
                for client in self._clients.values():
                    await client.close()

    async def join(self):
        await asyncio.gather(*self._background)
        self._background.clear()

    async def play_with_faults(self, frames, fault_interval):
        """Plays `frames`, with a random fault during one in every `fault_interval`."""
        rng, client, drains = random.Random(self._seed), self._get_client("main"), {}
        fault_order = []
        for frame in range(frames):
            if frame % fault_interval:
                await client.start_frame()
                continue
            fault_order = fault_order or rng.sample(range(6), 6)
            server = await client.get_server(rng.choice(client.scenes))
            drains = {name: task for name, task in drains.items()
                      if not task.done() or task.result()}
            fault = asyncio.sleep(0) if server in drains else [
                self._faults.restart, self._faults.reload, self._faults.disconnect,
                lambda name: self._faults.inject(name, "cut_request"),
                lambda name: self._faults.inject(name, "cut_response"),
                lambda name: self._start_drain(name, drains)][fault_order.pop()](server)
            await asyncio.gather(client.start_frame(), fault)
        await asyncio.gather(*drains.values())

    async def _start_drain(self, server, drains):
        async def drain_and_start():
            await self._faults.drain(server)
            await self._faults.start(server)

        drains[server] = asyncio.create_task(drain_and_start())
        self._background.append(drains[server])

    async def _start_step(self, step):
        task = asyncio.create_task(self._run_step(step))
        if step.get("background"):
            self._background.append(task)
            await asyncio.sleep(0)  # The step writes its commands.
        else:
            await task

    async def _run_step(self, step):
        arguments = dict(step)
        name, expected_error = arguments.pop("do"), arguments.pop("error", None)
        expected_text = arguments.pop("message", "")
        arguments.pop("background", None)
        targets = self, self._faults, self._get_client(arguments.pop("client", "main"))
        method = next(getattr(target, name) for target in targets if hasattr(target, name))
        if expected_error and name == "send":
            arguments["compare"] = False
        try:
            async with asyncio.timeout(STEP_TIMEOUT_S):
                try:
                    await method(**arguments)
                except ClientError as error:
                    if error.kind != expected_error or expected_text not in error.message:
                        raise
                else:
                    assert not expected_error, f"expected {expected_error}, but the call succeeded"
        except Exception as error:
            error.add_note(f"in the step {step}")
            raise

    def _get_client(self, name):
        if name not in self._clients:
            self._clients[name] = ClientSteps(f"{self._id}/{name}", self._driver, self._reference,
                                              self._faults, self._seed)
        return self._clients[name]
