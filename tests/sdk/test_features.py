"""Bodies, links, views, listings and settings, through the Python package."""

import asyncio

from gridwalk import Client, GridwalkError, Orders, pb

from .fixtures import ClientTestCase


class FeatureTest(ClientTestCase):
    async def test_place_keeps_what_is_not_given(self):
        scene = await self.create_scene(
            Orders().place([1], [3, 3], mover=pb.Mover(size=2), headings=[1.5], radii=[0.5],
                           fixed=[True]).place([1], [4, 4], [7]))
        agents = (await scene.read()).agents
        self.assertEqual((agents.sizes, agents.headings, agents.radii, agents.fixed, agents.speeds),
                         (b"\2", [1.5], [0.5], b"\1", [7]))

    async def test_bodies_are_found_and_stop_rays(self):
        scene = await self.create_scene(
            Orders().place([1, 2], [(5.5, 7.5), (3.5, 7.5)], radii=[0.5, 0], groups=[2, 1]))
        found = await scene.find_agents([(1.5, 7.5)] * 3, [9, 1, 9], groups=[0, 0, 2])
        self.assertEqual([list(found.get_ids(item)) for item in range(3)], [[2, 1], [], [1]])
        hits = await scene.cast_rays([1.5, 7.5, 9.5, 7.5], groups=2)
        self.assertEqual((hits.has_agents, list(hits.agents)), (b"\1", [1]))

    async def test_a_field_of_view_ends_at_the_walls(self):
        views = await self.hall.with_deadline(60).compute_views([(6.5, 4.5), (12.5, 4.5)], [5, 5])
        self.assertEqual([[x for x in range(17) if views.is_visible(item, x, 4)]
                          for item in range(2)], [list(range(1, 9)), list(range(8, 17))])

    async def test_paths_and_agents_take_links(self):
        scene = await self.create_scene(Orders().put_links([7], [2.5, 4.5], [14.5, 4.5], [1])
                                        .place([1, 2], [(1.5, 4.5), (1.5, 1.5)], [9, 9])
                                        .move([1], [15.5, 4.5]))
        paths = await scene.find_paths([(1.5, 1.5, 2.5, 1.5), (1.5, 4.5, 15.5, 4.5)])
        self.assertEqual([paths.get_links(item) for item in range(2)], [[], [(7, 1)]])
        agents = (await scene.read(ids=[1], routes=True)).agents
        self.assertEqual((list(agents.states), agents.route_points),
                         ([pb.AGENT_STATE_MOVING], [1.5, 4.5, 2.5, 4.5]))
        tick = await scene.tick(1)
        self.assertEqual(list(zip(tick.event_types, tick.event_reasons, tick.event_others)),
                         [(pb.EVENT_TYPE_TOOK_LINK, pb.STATUS_OK, 7),
                          (pb.EVENT_TYPE_ARRIVED, pb.STATUS_FOUND, 0)])

    async def test_max_detour_limits_a_move(self):
        move = [2], [7.5, 4.5, 9.5, 4.5], [99]
        statuses = [(await self.hall.check_moves(*move, max_detour=limit)).statuses[0]
                    for limit in (1, 9)]
        self.assertEqual(statuses, [pb.STATUS_BLOCKED, pb.STATUS_OK])

    async def test_a_map_that_was_read_loads_with_the_same_hash(self):
        copy = await self.client.load_map("copy", await self.hall.read_map())
        self.assertEqual(copy.hash, (await self.hall.describe_map()).hash)

    async def test_a_damaged_save_is_rejected_and_leaves_no_scene(self):
        saved = await (await self.create_scene(Orders().place([1], [2, 2]))).save()
        saved.snapshot = saved.snapshot[:-1]
        with self.assertRaises(GridwalkError) as raised:
            await self.client.restore_scene("damaged", saved)
        self.assertEqual(raised.exception.code, pb.STATUS_BAD_SNAPSHOT)
        scenes = self.server.run_command("scenes")["scenes"]
        self.assertNotIn("damaged", [scene["name"] for scene in scenes])

    async def test_a_cancelled_tick_is_still_applied(self):
        scene = await self.create_scene(Orders().place([1], [1.5, 7.5], [1]).move([1], [15.5, 7.5]))
        cancelled = asyncio.create_task(scene.tick(1))
        asyncio.get_running_loop().call_soon(cancelled.cancel)
        await asyncio.wait([cancelled])
        self.assertEqual((await scene.tick(1)).x[0], 3.5)

    async def test_close_fails_the_pending_calls(self):
        scene = await self.create_scene()
        results = await asyncio.gather(scene.tick(1), scene.tick(1), self.hall.describe_map(),
                                       self.client.close(), return_exceptions=True)
        self.assertEqual([type(result) for result in results[:3]], [RuntimeError] * 3)

    async def test_an_invalid_address_is_rejected(self):
        for address in ["", "http://localhost:7470", "localhost:", "::1", "localhost:70000"]:
            with self.subTest(address), self.assertRaises(ValueError):
                Client(address)
