"""The Python package's queries, orders and columns."""

import ctypes
import sys
from array import array

from gridwalk import LOW, Orders, pb

from .fixtures import DOOR, ClientTestCase


class BatchTest(ClientTestCase):
    async def test_each_query_returns_its_result(self):
        clear, blocked = (1.5, 2.5, 15.5, 2.5), (1.5, 4.5, 15.5, 4.5)
        self.assertEqual(list(await self.hall.check_barriers([clear, blocked])),
                         [pb.STATUS_CLEAR, pb.STATUS_BLOCKED])
        paths = await self.hall.find_paths([blocked, (float("nan"), 1, 1, 1), clear])
        self.assertEqual(list(paths.statuses),
                         [pb.STATUS_FOUND, pb.STATUS_NOT_FINITE, pb.STATUS_FOUND])
        self.assertEqual((tuple(paths.points_of(2)), paths.lengths[2]), (clear, 14))
        self.assertEqual(len(paths.points_of(1)), 0)
        hits = await self.hall.cast_rays(blocked)
        self.assertEqual((list(hits.cells), list(hits.normals)), ([8, 4], [-1, 0]))
        verdicts = await self.hall.check_moves([2, 2], clear + clear, [14.5, 3])
        self.assertEqual(list(verdicts.statuses), [pb.STATUS_OK, pb.STATUS_TOO_FAR])
        self.assertEqual(list((await self.hall.pick_points([3.4, 3.4], 2, 1)).points), [3.5, 3.5])
        self.assertEqual((await self.hall.read_region(0, 1, 2, 1)).cells, b"\0\1")
        self.assertEqual(await self.hall.check_barriers([]), b"")

    async def test_a_column_means_the_same_in_any_container(self):
        flat = [1, 7, 5, 7, 1, 2, 9, 2]
        strided = memoryview(array("f", [value for value in flat for _ in range(2)]))[::2]
        table = memoryview(array("d", flat)).cast("B").cast("d", [2, 4])
        columns = [flat, iter(flat), [flat[:4], flat[4:]], array("f", flat),
                   array("q", flat), bytes(flat), strided, table, (ctypes.c_float * 8)(*flat)]
        for column in columns:
            with self.subTest(column):
                self.assertEqual(list((await self.hall.find_paths(column)).lengths), [4, 8])

    async def test_each_order_reaches_its_agent(self):
        scene = await self.create_scene()
        ids = range(1, 6)
        result = await scene.tick(1, routes=True, orders=Orders()
                                  .place(ids, [(1.5, agent + 0.5) for agent in ids], [1] * 5)
                                  .speed([1], [2]).move([1, 4], [(7.5, 1.5), (7.5, 4.5)]).stop([4])
                                  .walk([2], [1], [2, 2.5], tags=[77])
                                  .push([3], [3, 0], [1_000_000]).remove([5])
                                  .set_cells([pb.Area(cells=[7, 2])], LOW)
                                  .put_obstacles([1, 2], [DOOR, pb.Area(cells=[9, 2])])
                                  .remove_obstacles([2]))
        self.assertEqual(list(result.event_tags), [77])
        self.assertEqual(list(result.routes()[1]), [1.5, 1.5, 7.5, 1.5])
        agents = (await scene.read()).agents
        self.assertEqual(dict(zip(agents.ids, agents.x)), {1: 3.5, 2: 2, 3: 4.5, 4: 1.5})
        self.assertEqual((await scene.read_region(7, 2, 3, 1)).cells, b"\2\0\1")

    async def test_a_batch_does_no_work_for_each_item_in_python(self):
        item_count = 100_000
        scene = await self.create_scene()
        ids, speeds = array("I", range(item_count)), array("f", [1]) * item_count
        starts, goals = (array("f", point) * item_count for point in ([1.5, 7.5], [9.5, 7.5]))
        segments = array("f", [1.5, 7.5, 9.5, 7.5]) * item_count
        line_count = 0

        def count_line(*_):
            nonlocal line_count
            line_count += 1
            return count_line

        initial_block_count = sys.getallocatedblocks()
        sys.settrace(count_line)
        try:
            paths = await scene.find_paths(segments)
            tick = await scene.tick(1, Orders().place(ids, starts, speeds).move(ids, goals))
        finally:
            sys.settrace(None)

        self.assertEqual(paths.points, segments)
        self.assertEqual(tick.x, array("f", [2.5]) * item_count)
        self.assertLess(line_count, item_count / 4, "lines of Python run")
        self.assertLess(sys.getallocatedblocks() - initial_block_count, item_count / 4,
                        "objects retained")
