"""The gridwalk command, as people and scripts use it."""

import json
import re
import socket
import subprocess

from cli_fixture import CommandTestCase, run_gridwalk
from programs import BIN, ENVIRONMENT, ROOT, serve


class QueryTest(CommandTestCase):
    def test_each_query_has_its_keys(self) -> None:
        self.assert_fields(self.run_script("barrier room 0.5 2.5 7.5 2.5"), status="BLOCKED")
        self.assert_fields(
            self.run_script("path room 0.5 0.5 7.5 0.5"),
            status="FOUND",
            length=7,
            cost=7,
            points=[[0.5, 0.5], [7.5, 0.5]],
        )
        self.assert_fields(
            self.run_script("ray room 0.5 2.5 7.5 2.5"),
            status="BLOCKED",
            cell=[5, 2],
            normal=[-1, 0],
            distance=4.5,
        )
        self.assert_fields(
            self.run_script("check room 1.5 0.5 0.5 1.5 0.5 2.5 0.5"), status="TOO_FAR", index=2
        )
        self.assert_fields(self.run_script("points room 1.5 1.5 3 1"), points=[[1.5, 1.5]])
        self.assert_fields(
            self.run_script("fov room 4.5 2.5 1"), x=3, y=1, rows=["010", "111", "010"]
        )
        self.assert_fields(self.run_script("read room 5 2 4 1"), rows=["#..~"])
        self.assert_fields(self.run_script("read room 5 2 4 1 bytes=true"), rows=[[0, 1, 1, 2]])

    def test_a_negative_coordinate_is_not_a_flag(self) -> None:
        process = run_gridwalk(self.address, "barrier", "room", "-1", "0", "1", "1", "--json")
        self.assertEqual((process.returncode, process.stdout), (0, '{"status":"OFF_MAP"}\n'))


class SceneTest(CommandTestCase):
    def test_edits_are_listed_and_undone(self) -> None:
        self.run_script("scene s room", "block s 4 0 0 2 1 cover=low", "set s 5 1 1 1 1")
        self.assert_fields(
            self.run_script("obstacles s"),
            obstacles=[{"id": 4, "cover": "low", "x": 0, "y": 0, "width": 2, "height": 1}],
            edits=[{"terrain": 1, "x": 5, "y": 1, "width": 1, "height": 1}],
        )
        self.assert_fields(
            self.run_script("block s 5 cells=1,0,3,0", "read s 0 0 4 1"), rows=["~#.#"]
        )
        self.assert_fields(self.run_script("unblock s 4", "read s 0 0 4 1"), rows=[".#.#"])
        self.assert_fields(self.run_script("keep s", "drop s", "scenes"), scenes=[])

    def test_link_is_listed_taken_and_removed(self):
        self.run_script("scene s room", "link s 7 4.5 2.5 6.5 2.5 cost=1 one_way=true")
        link = {"id": 7, "from": [4.5, 2.5], "to": [6.5, 2.5], "cost": 1, "one_way": True}
        self.assert_fields(self.run_script("obstacles s"), links=[link])
        path = "path s 3.5 2.5 6.5 2.5"
        self.assert_fields(self.run_script(path), cost=2, links=[{"id": 7, "index": 1}])
        self.assert_fields(self.run_script("unlink s 7", path), links=None)

    def test_base_cells_have_no_edits(self):
        self.run_script("scene s room", "block s 1 0 0 1 1", "set s 1 0 1 1 2")
        self.assert_fields(self.run_script("read s 0 0 2 1 base=true"), rows=[".."])

    def test_each_order_reaches_its_agent(self) -> None:
        def get_position_after(*lines: str) -> tuple[float, float]:
            agents = self.run_script(*lines, "tick s 1000", "agents s")["agents"]
            return next((agent["x"], agent["y"]) for agent in agents if agent["id"] == 1)

        self.run_script("scene s room", "place s 1 0.5 0.5 speed=1", "place s 2 3.5 5.5")
        self.assertEqual(get_position_after("move s 1 9.5 0.5"), (1.5, 0.5))
        self.assertEqual(get_position_after("speed s 1 2"), (3.5, 0.5))
        self.assertEqual(get_position_after("stop s 1"), (3.5, 0.5))
        self.assertEqual(get_position_after("follow s 1 2"), (3.5, 2.5))
        self.assertEqual(get_position_after("walk s 1 2.5 2.5 2.5 0.5"), (2.5, 1.5))
        self.assertEqual(get_position_after("stop s 1", "push s 1 -2 0 100"), (0.5, 1.5))
        self.assert_fields(self.run_script("remove s 1", "stop s 1"), status="NO_SUCH_AGENT")

    def test_a_tick_has_agents_events_and_routes(self) -> None:
        self.run_script("scene s room", "place s 1 0.5 0.5 speed=9")
        self.assert_fields(
            self.run_script("move s 1 2.5 0.5 tag=7 routes=true"),
            status="FOUND",
            routes=[{"id": 1, "points": [[0.5, 0.5], [2.5, 0.5]]}],
        )
        self.assert_fields(
            self.run_script("tick s 1000 number=1"),
            agents=[{"id": 1, "x": 2.5, "y": 0.5, "heading": 0}],
            events=[{"id": 1, "type": "ARRIVED", "tag": 7, "reason": "FOUND"}],
        )
        self.assert_fields(
            self.run_script("tick s 50 number=5"), status="BAD_TICK_NUMBER", expected_tick=2
        )


class AgentTest(CommandTestCase):
    def get_agent(self, *lines):
        return self.run_script(*lines, "agents s id=1 routes=true")["agents"][0]

    def test_listing_has_all_that_place_sets(self):
        fields = dict(heading=1.5, speed=3, size=2, flies=True, diagonals="always", radius=0.75)
        fields |= dict(mass=4, fixed=True, groups=6, collides=5)
        fields |= dict(view=2, view_groups=9, view_sight=True)
        options = " ".join(f"{name}={value}" for name, value in fields.items())
        agent = self.get_agent("scene s room", f"place s 1 2 2 {options}", "place s 1 3 3")
        self.assert_fields(agent, x=3, y=3, order=None, state="idle", **fields)

    def test_listing_has_goal_target_and_state(self):
        self.run_script("scene s room", "place s 1 0.5 0.5", "place s 2 7.5 2.5")
        self.assert_fields(
            self.get_agent("move s 1 3.5 0.5 tag=4"),
            state="moving",
            goal=[3.5, 0.5],
            tag=4,
            route=[[0.5, 0.5], [3.5, 0.5]],
            target=None,
        )
        self.assert_fields(self.get_agent("push s 1 1 0 100"), order="push", goal=[3.5, 0.5])
        self.assert_fields(self.get_agent("stop s 1", "steer s 1 0 1"), velocity=[0, 1])
        self.assert_fields(self.get_agent("flee s 1 2 9"), order="flee", target=2)
        self.assert_fields(
            self.get_agent("follow s 1 2 offset=0,1 max_cost=1", "tick s 50"),
            state="blocked",
            reason="LIMIT",
            target=2,
            offset=[0, 1],
            goal=None,
        )
        self.assert_fields(self.run_script("agents s id=99"), agents=[])

    def test_queries_see_bodies(self):
        self.run_script("scene s room", "place s 0 3.5 0.5 radius=0.5 groups=0x2")
        self.assert_fields(self.run_script("find s 0.5 0.5 3 groups=2"), ids=[0])
        self.assert_fields(self.run_script("ray s 0.5 0.5 9 0.5 groups=2"), agent=0, distance=2.5)
        self.assert_fields(self.run_script("ray s 0.5 0.5 9 0.5 groups=1"), agent=None)
        reply = self.run_script("place s 1 0.5 0.5 view=5", "tick s 50")
        event = {"id": 1, "type": "ENTERED_VIEW", "tag": 0, "reason": "OK", "other": 0}
        self.assert_fields(reply, events=[event])

    def test_quiet_tick_advances_time(self):
        self.run_script("scene s room", "place s 1 0.5 0.5", "steer s 1 1 0")
        self.assert_fields(self.run_script("tick s 1000 quiet=true"), agents=[])
        self.assert_fields(self.get_agent(), x=1.5)


class ScriptTest(CommandTestCase):
    def test_each_line_is_answered_in_order_whatever_fails(self) -> None:
        lines = ["barrier room 0 0 1 0", "bogus", "barrier nowhere 0 0 1 0", f"inspect {self.room}"]
        script = "\ufeff# a title\r\n\r\n" + "\r\n".join(lines + lines[:1] * 5000)
        process = run_gridwalk(self.address, "--json", script=script)
        statuses = [json.loads(line)["status"] for line in process.stdout.splitlines()]
        self.assertEqual(statuses[:4], ["CLEAR", "BAD_REQUEST", "NO_SUCH_NAME", "OK"])
        self.assertEqual(statuses[4:], ["CLEAR"] * 5000)
        self.assertEqual(process.returncode, 1)

    def test_a_program_can_interact_through_pipes(self) -> None:
        with subprocess.Popen(
            [BIN / "gridwalk", "--server", self.address],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
            env=ENVIRONMENT,
        ) as command:
            assert command.stdin and command.stdout
            for line, expected in (b"0 0 1 0", b"CLEAR\n"), (b"0 2 7 2", b"BLOCKED\n"):
                command.stdin.write(b"barrier room " + line + b"\n")
                self.assertEqual(command.stdout.readline(), expected)

    def test_with_no_server_it_says_how_to_start_one(self) -> None:
        with socket.socket() as bound_socket:
            bound_socket.bind(("127.0.0.1", 0))
            process = run_gridwalk(f"127.0.0.1:{bound_socket.getsockname()[1]}", "maps")
        self.assertEqual((process.returncode, process.stdout), (1, ""))
        self.assertIn("Start a server with `gridwalk-server`", process.stderr)

    def test_only_health_needs_no_token(self) -> None:
        valid_token_file, invalid_token_file = self.directory / "right", self.directory / "wrong"
        valid_token_file.write_text("a token that is long enough\n")
        invalid_token_file.write_text("another token, also quite long\n")
        with serve(BIN, "--token-file", valid_token_file, self.room) as server:
            address = server.address
            self.assertEqual(run_gridwalk(address, "health").returncode, 0)
            self.assertIn("UNAUTHENTICATED", run_gridwalk(address, "maps").stderr)
            process = run_gridwalk(address, "--token-file", invalid_token_file, "maps")
            self.assertRegex(process.stderr, "^UNAUTHENTICATED: .* the token is wrong")
            process = run_gridwalk(
                address, "--token-file", valid_token_file, script="hello\nmaps\nstats"
            )
            self.assertEqual((process.returncode, process.stderr), (0, ""))

    def test_the_examples_in_the_help_run(self) -> None:
        examples = re.findall(r"^  gridwalk (.*)", run_gridwalk(self.address, "-h").stdout, re.M)
        self.assertTrue(examples)
        with serve(BIN) as server:
            for example in examples:
                process = run_gridwalk(server.address, *example.split())
                self.assertEqual((example, process.returncode, process.stderr), (example, 0, ""))
                self.assertNotRegex(process.stdout, "^(START_BLOCKED|GOAL_BLOCKED|OFF_MAP)")


class SaveTest(CommandTestCase):
    def setUp(self):
        super().setUp()
        self.file = self.directory / "saved.scene"
        self.run_script(
            "scene s room",
            "block s 1 3 0 1 2",
            "place s 1 0.5 0.5 speed=3",
            "place s 2 9.5 5.5",
            "follow s 1 2 stop_range=1",
            "tick s 500 number=1",
            f"save s {self.file}",
        )

    def test_restore_on_server_with_another_map_continues_exactly(self):
        ticks = [f"tick s 200 number={number} routes=true" for number in range(2, 30)]
        expected = run_gridwalk(self.address, "--json", script="\n".join(ticks)).stdout
        self.assertIn("ARRIVED", expected)
        self.room.write_text("111\n101\n")
        self.address = self.enterContext(serve(BIN, self.room, "--max-frame-bytes", 600)).address
        self.assert_fields(self.run_script(f"restore s {self.file}"), status="OK", next_tick=2)
        actual = run_gridwalk(self.address, "--json", script="\n".join(ticks)).stdout
        self.assertEqual(actual, expected)
        self.assert_fields(self.run_script("describe room"), width=3)

    def test_restore_does_not_replace_scene_without_epoch(self):
        self.assert_fields(self.run_script(f"restore s {self.file}"), status="NAME_TAKEN")
        self.assert_fields(self.run_script(f"restore s {self.file} epoch=2"), status="OK")

    def test_damaged_file_changes_nothing(self):
        content = self.file.read_bytes()
        for damaged in b"", content[:-1], content[:40] + b"damage" + content[46:], b"111\n101\n":
            self.file.write_bytes(damaged)
            reply = self.run_script(f"restore s {self.file} epoch=9")
            self.assert_fields(reply, status="BAD_SNAPSHOT")
        self.assertEqual(len(self.run_script("agents s")["agents"]), 2)

    def test_restore_over_limit_leaves_no_scene(self):
        self.address = self.enterContext(serve(BIN, self.room, "--max-agents", 1)).address
        self.assert_fields(self.run_script(f"restore s {self.file}"), status="TOO_MANY_AGENTS")
        self.assert_fields(self.run_script("scenes"), scenes=[])

    def test_failed_save_keeps_earlier_file(self):
        content = self.file.read_bytes()
        self.assert_fields(self.run_script(f"save absent {self.file}"), status="NO_SUCH_NAME")
        self.assert_fields(self.run_script(f"save s {self.directory}"), status="CANNOT_WRITE")
        self.assertEqual(self.file.read_bytes(), content)


class FileTest(CommandTestCase):
    def test_inspect_says_how_a_file_is_read(self) -> None:
        reply = self.run_script(f"inspect {self.room} flip_y=true")
        self.assert_fields(reply, width=12, height=6, walkable=64, regions=1)
        self.assertEqual(reply["rows"][2], ".....#..~~..")
        self.assertIn(
            "missing.txt", self.run_script(f"inspect {self.directory}/missing.txt")["error"]
        )
        self.assertIn(
            "a list of maps", self.run_script(f"inspect {ROOT}/maps/bundled/maps.ini")["error"]
        )

    def test_an_upload_keeps_its_settings(self) -> None:
        settings = "cell_size=0.1 origin=-3,4 max_range=9 blocked=0 cost=2:2.5"
        local = self.run_script(f"inspect {self.room} {settings}")
        uploaded = self.run_script(f"upload copy {self.room} {settings}", "describe copy")
        self.assert_fields(
            uploaded, hash=local["read_as"]["hash"], cell_size=0.1, origin=[-3, 4], max_range=9
        )
        self.assertEqual([entry["cost"] for entry in uploaded["costs"]], [2.5])
        self.assertEqual(
            [m["name"] for m in self.run_script("unload copy", "maps")["maps"]], ["room"]
        )

    def test_describe_lists_indexed_movers(self):
        movers = self.run_script("describe room")["indexed_movers"]
        self.assertIn({"size": 1, "flies": False, "diagonals": "strict"}, movers)

    def test_draw_puts_the_answer_on_the_map(self) -> None:
        for arguments in "room path", "path room", "room":
            self.assertEqual(
                self.run_script(f"draw {arguments} 0.5 0.5 4.5 0.5")["rows"][0], "S***G......."
            )
        self.assertIn("upload", self.run_script(f"draw {self.room} 0.5 0.5 4.5 0.5")["error"])
        self.assertIn(
            "draw room path X1 Y1 X2 Y2", self.run_script("draw room line 0 0 1 1")["error"]
        )
        self.assertEqual(
            self.run_script("draw room barrier 3.5 1.5 7.5 1.5")["rows"][1][:5], "...Sx"
        )
        self.assertEqual(self.run_script(f"draw {self.room}")["rows"][2], ".....#..~~..")
        self.run_script(f"draw room ray 0.5 2.5 9.5 2.5 png={self.directory}/ray.png")
        self.assertEqual((self.directory / "ray.png").read_bytes()[:4], b"\x89PNG")
