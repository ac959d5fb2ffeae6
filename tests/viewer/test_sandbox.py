"""A map in the viewer: the tank, packs, the field of view, lines and edits."""

from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.ui import Select

from viewer.viewer_case import ViewerCase, to_world


class SandboxTest(ViewerCase):
    def setUp(self):
        super().setUp()
        self.start_server()
        self.open_sandbox(self.server.url)
        [self.scene] = self.get_scene_names()

    def get_agents(self):
        agents = self.server.run_command("agents", self.scene)["agents"]
        return {agent["id"]: agent for agent in agents}

    def wait_for_tank_at(self, x, y):
        """Both on the server and on the page, to within a few pixels."""
        def is_near(point, expected):
            return max(abs(point["x"] - expected[0]), abs(point["y"] - expected[1])) < 0.15

        self.wait_until(lambda: is_near(self.get_agents()[1], to_world(x, y)))
        drawn = "page.view.sprites.get(1)?.position ?? { x: -1, y: -1 }"
        self.wait_until(lambda: is_near(self.evaluate(drawn), [x, y]))

    def teleport_tank(self, x, y):
        self.use_tool("drive", (x, y), shift=True)
        self.wait_for_tank_at(x, y)

    def test_click_drives_tank(self):
        self.drag_mouse((3.5, 5.5))
        self.wait_for_text("#transcript .success", "ARRIVED")
        self.wait_for_tank_at(3.5, 5.5)

    def test_painted_wall_reroutes_tank(self):
        self.teleport_tank(4.5, 1.5)
        # At speed 0 it cannot pass the gap before the wall is there.
        self.server.run_command("speed", self.scene, 1, 0)
        self.drag_mouse((7.5, 1.5))
        self.wait_for_text("#inspector", "Route 2 points")
        self.use_tool("wall", (5.5, 1.5))
        self.wait_for_text("#transcript", "REROUTED")
        self.wait_until(lambda: self.evaluate("page.view.selectedAgent.route.length") > 2)
        self.server.run_command("speed", self.scene, 1, 50)
        self.wait_for_tank_at(7.5, 1.5)
        self.assertEqual(self.server.run_command("read", "yard", 5, 1, 1, 1)["rows"], ["."])

    def test_walled_off_tank_reports_partial_and_marks_goal(self):
        self.teleport_tank(3.5, 3.5)
        self.use_tool("wall", (5.5, 0.5), (5.5, 6.5))
        self.use_tool("drive", (7.5, 3.5))
        self.wait_for_text("#transcript li .warning", "ARRIVED PARTIAL")
        goal = self.evaluate("page.view.goal.position")
        self.assertAlmostEqual(goal["x"], 7.5, delta=0.05)
        self.wait_for_colour(goal["x"], goal["y"], self.get_palette_colour("FAILURE_COLOUR"))

    def test_pack_chases_tank_until_removed(self):
        self.teleport_tank(7.5, 5.5)
        self.use_tool("pack", (10.5, 1.5))
        self.wait_for_text("#summary", "agents: 13")
        self.wait_until(lambda: "in_range" in {a["state"] for a in self.get_agents().values()})
        self.wait_for_text("#legend", "group 2")
        self.use_tool("pack", (10.5, 1.5), shift=True)
        self.wait_until(lambda: list(self.get_agents()) == [1])

    def test_field_of_view_lights_cells_in_sight(self):
        self.teleport_tank(3.5, 3.5)
        self.wait_until(lambda: self.get_colour(1.5, 3.5) != self.get_colour(7.5, 3.5))
        lit_colour = self.get_colour(1.5, 3.5)
        self.use_tool("dig", (5.5, 3.5))
        self.wait_for_colour(7.5, 3.5, lit_colour)
        self.find_element("#fov").send_keys(Keys.HOME)
        self.wait_until(lambda: self.get_colour(1.5, 3.5) != lit_colour)

    def test_line_is_blocked_until_wall_is_dug(self):
        self.use_tool("line", (1.5, 3.5), (7.5, 3.5))
        self.wait_for_text("#transcript", "BLOCKED at cell 5, 3")
        self.use_tool("dig", (5.5, 3.5))
        self.wait_for_text("#transcript li", "CLEAR")

    def test_mover_applies_to_line_and_tank(self):
        self.use_tool("line", (2.5, 1.5), (7.5, 1.5))
        self.wait_for_text("#transcript", "CLEAR")
        Select(self.find_element("#diagonals")).select_by_visible_text("none")
        self.find_element("#size").send_keys(Keys.RIGHT)
        self.wait_for_text("#transcript", "size=2 diagonals=none BLOCKED")
        self.wait_for_text("#inspector", "size 2, none")

    def test_size_that_fits_nowhere_removes_tank_and_keeps_warning(self):
        self.find_element("#size").send_keys(Keys.END)
        self.wait_for_text("#inspector", "no agent has id 1")
        self.use_tool("line", (2.5, 1.5), (7.5, 1.5))
        self.wait_for_text("#transcript", "size=16")
        self.assertIn("size 16 fits nowhere", self.get_text("#mover-warning"))
        self.assertEqual(self.get_agents(), {})
        self.find_element("#size").send_keys(Keys.HOME)
        self.wait_for_text("#inspector", "size 1,")
        self.assertEqual(self.get_text("#mover-warning"), "")

    def test_uploaded_map_replaces_sandbox_with_notice(self):
        self.upload_map("yard", "..#\n...\n")
        self.wait_for_text("#notice", "The map yard was replaced")
        self.wait_for_text("#summary", "3 × 2 cells")

    def test_drag_pans_and_buttons_zoom(self):
        probe = "page.camera.toCells({ x: 300, y: 300 }).x"
        initial_x, initial_scale = self.evaluate(probe), self.evaluate("page.camera.scale")
        self.drag_mouse((8, 2), (5, 2))
        self.assertAlmostEqual(self.evaluate(probe), initial_x + 3, delta=0.1)
        self.find_element("#zoom-in").click()
        self.assertGreater(self.evaluate("page.camera.scale"), initial_scale)
        self.find_element("#zoom-fit").click()
        self.assertAlmostEqual(self.evaluate(probe), initial_x)

    def test_smaller_window_still_shows_whole_map(self):
        size = self.browser.get_window_size()
        self.addCleanup(self.browser.set_window_size, size["width"], size["height"])
        self.browser.set_window_size(760, 500)
        self.wait_until(lambda: self.find_element("canvas").rect["width"] < 500)
        self.wait_until(lambda: self.to_window(12, 7)[0] < 760 and self.to_window(0, 0)[0] > 290)

    def test_leaving_drops_scratch_scene(self):
        self.browser.get("about:blank")
        self.wait_until(lambda: self.get_scene_names() == [])

    def test_dropped_scratch_scene_is_created_again(self):
        self.server.run_command("drop", self.scene)
        self.wait_for_text("#notice", "The server dropped the sandbox")
        self.wait_until(lambda: len(self.get_scene_names()) == 1)
