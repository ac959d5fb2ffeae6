"""Guards wander the bundled dungeon for ten seconds of game time, and survive a restart.

Arguments: the servers, by default 127.0.0.1:7470.
"""

import asyncio
import os
import sys

from gridwalk import FLOOR, Client, Orders, Scene, SceneLostError, pb

GUARDS = range(20)
SPEED, RADIUS = 12, 0.2
FRAME_S = 0.05


async def find_first_floor(client: Client) -> tuple[float, float]:
    dungeon = client.map("dungeon")
    info, region = await asyncio.gather(dungeon.describe_map(), dungeon.read_region())
    row, column = divmod(region.cells.index(FLOOR), region.width)
    return (info.settings.origin_x + (column + 0.5) * info.settings.cell_size,
            info.settings.origin_y + (row + 0.5) * info.settings.cell_size)


async def create_scene(client: Client, positions: list[tuple[float, float]]) -> Scene:
    """Fills a new scene from the game's own state."""
    scene = await client.create_scene("patrol", "dungeon")
    await scene.tick(0, Orders().place(GUARDS, positions, [SPEED] * len(GUARDS),
                                       radii=[RADIUS] * len(GUARDS)))
    return scene


async def main(servers: list[str]) -> None:
    async with Client(*servers, token=os.environ.get("GRIDWALK_TOKEN")) as client:
        positions = [await find_first_floor(client)] * len(GUARDS)
        scene, idle_guards = await create_scene(client, positions), list(GUARDS)
        arrival_count = 0
        for frame in range(200):
            try:
                goals = await scene.pick_points([positions[guard] for guard in idle_guards],
                                                radius=12, count=1, seed=frame * len(GUARDS))
                tick = await scene.tick(FRAME_S, Orders().move(idle_guards, goals.points))
            except SceneLostError as error:  # No server was available for a minute.
                print(error)
                scene, idle_guards = await create_scene(client, positions), list(GUARDS)
                continue
            for guard, x, y in zip(tick.ids, tick.x, tick.y):
                positions[guard] = (x, y)
            idle_guards = [guard for guard, event in zip(tick.event_ids, tick.event_types)
                           if event == pb.EVENT_TYPE_ARRIVED]
            arrival_count += len(idle_guards)
        print(f"{len(GUARDS)} guards made {arrival_count} trips")
        await scene.drop()


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1:] or ["127.0.0.1"]))
