"""Times the Python client's snapshots, migration and failover, with moving agents on `town`.

FailoverTiming.java does the same for the Java client. Frames run back to back, so the cost of
snapshots is a fraction of the time that the ticks take, and not of the 50 ms between them.
"""

import argparse
import asyncio
import random
import statistics
import time
from array import array

from gridwalk import Client, Orders, pb
from programs import BIN, serve

FRAME_S, SPEED = 0.05, 2
TRIAL_COUNT = 7


class Game:
    """Each agent walks to a random goal, and gets another when it arrives."""

    async def start(self, client, name, options):
        self.scene = await client.create_scene(name, "town")
        self._rng, self._idle_ids = random.Random(1), range(options.agents)
        cells = (await self.scene.pick_points([5, 60], 1000, 20_000)).points
        self._points = list(zip(cells[0::2], cells[1::2]))
        count = options.agents
        await self.scene.tick(0, Orders().place(
            self._idle_ids, self._rng.choices(self._points, k=count), array("f", [SPEED]) * count,
            radii=array("f", [options.radius]) * count))
        await self.play(100)
        return self

    async def play(self, frame_count):
        """Returns the elapsed seconds."""
        start = time.perf_counter()
        for _ in range(frame_count):
            goals = self._rng.choices(self._points, k=len(self._idle_ids))
            tick = await self.scene.tick(FRAME_S, Orders().move(self._idle_ids, goals))
            self._idle_ids = [agent for agent, event in zip(tick.event_ids, tick.event_types)
                              if event == pb.EVENT_TYPE_ARRIVED]
        assert len(tick.ids) > 0
        return time.perf_counter() - start


async def time_snapshots(server, options):
    async with Client(server.address) as on, Client(server.address, failover=False) as off:
        games = [await Game().start(on, "on", options), await Game().start(off, "off", options)]
        totals_s = [0, 0]
        for _ in range(options.frames // 50):  # Interleaved, so that noise affects both.
            for index, game in enumerate(games):
                totals_s[index] += await game.play(50)
                start = time.perf_counter()
                await game.scene.describe_map()  # Waits for a snapshot that is in progress.
                totals_s[index] += time.perf_counter() - start
        for game in games:
            await game.scene.drop()
    print(f"snapshots: {100 * (totals_s[0] / totals_s[1] - 1):+.1f}% on a frame of "
          f"{1000 * totals_s[1] / options.frames:.2f} ms (target: under 5%)")


async def time_recovery(servers, options):
    rng, move_times_s, failover_times_s = random.Random(1), [], []
    async with Client(*servers, idle_s=1) as client:
        game = await Game().start(client, "moving", options)
        for _ in range(TRIAL_COUNT):
            start = time.perf_counter()
            await game.scene.move_to(next(other for other in servers if other != game.scene.server))
            move_times_s.append(time.perf_counter() - start)
            await game.play(rng.randrange(1, options.frames // 4))
            server = servers[game.scene.server]
            server.kill()
            failover_times_s.append(await game.play(1))
            server.start()
            await client.call(server.address, pb.Request(get_health={}))
    for name, times_s in ("move", move_times_s), ("failover and the next tick", failover_times_s):
        print(f"{name}: median {1000 * statistics.median(times_s):.1f} ms, "
              f"max {1000 * max(times_s):.1f} ms (target: under {2000 * FRAME_S:.0f} ms)")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--agents", type=int, default=10_000)
    parser.add_argument("--radius", type=float, default=0, help="of the agents' bodies")
    parser.add_argument("--frames", type=int, default=3000, help="in the timing of snapshots")
    options = parser.parse_args()
    with serve(BIN) as first, serve(BIN) as second:
        asyncio.run(time_snapshots(first, options))
        asyncio.run(time_recovery({first.address: first, second.address: second}, options))


if __name__ == "__main__":
    main()
