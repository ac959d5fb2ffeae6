"""Another program's scene in the viewer: what is drawn, and what a selected agent shows."""

from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select

from viewer.viewer_case import ViewerCase, to_world


class LiveSceneTest(ViewerCase):
    def setUp(self):
        super().setUp()
        self.start_server()

    def open_scene(self, name="raid"):
        self.scene = name
        self.run_in_scene("scene", "yard")
        self.run_in_scene("place", 7, *to_world(1.5, 5.5), "speed=2")
        self.run_in_scene("move", 7, *to_world(9.5, 5.5))
        self.open_sandbox(self.server.url)
        Select(self.find_element("#names")).select_by_index(1)
        self.wait_until(lambda: self.evaluate("page.view.sprites.has(7)"))

    def run_in_scene(self, command, *arguments):
        return self.server.run_command(command, self.scene, *arguments)

    def touch(self, event_type, *positions):
        points = [dict(zip("xy", position), id=index) for index, position in enumerate(positions)]
        self.browser.execute_cdp_cmd("Input.dispatchTouchEvent",
                                     {"type": event_type, "touchPoints": points})

    def test_view_follows_owner_and_changes_nothing(self):
        self.open_scene()
        self.assertFalse(self.find_element("[value=wall]").is_enabled())
        self.run_in_scene("tick", 3000)
        self.wait_until(lambda: self.evaluate("page.view.sprites.get(7).position.x") == 4.5)
        self.browser.get("about:blank")
        [agent] = self.run_in_scene("agents")["agents"]
        self.assertEqual([agent["x"], agent["y"]], to_world(4.5, 5.5))

    def test_terrain_obstacles_and_links_have_own_colours(self):
        self.open_scene()
        self.run_in_scene("block", 1, 2, 2, 1, 1)
        self.run_in_scene("block", 2, "cells=3,2", "cover=low")
        self.run_in_scene("set", 7, 2, 1, 1, 0)
        self.run_in_scene("link", 1, *to_world(8.5, 0.5, 10.5, 0.5), "cost=1")
        self.wait_for_colour(8.5, 0.5, self.get_palette_colour("LINK_COLOUR"))
        cells = [(1, 1), (5, 3), (9, 3), (2, 2), (3, 2), (7, 2)]
        self.assertEqual(len({self.get_colour(x + 0.5, y + 0.5) for x, y in cells}), len(cells))
        self.run_in_scene("unblock", 1)
        self.run_in_scene("set", 7, 2, 1, 1, 1)
        for x in (2.5, 7.5):
            self.wait_for_colour(x, 2.5, self.get_colour(1.5, 1.5))

    def test_body_is_drawn_at_radius_by_group_and_state(self):
        self.open_scene()
        floor_colour = self.get_colour(10.5, 5.5)
        self.run_in_scene("place", 8, *to_world(2.5, 2.5), "radius=2.5", "groups=4")
        self.wait_for_colour(1.4, 2.5, self.get_palette_colour("getGroupColour(4)"))
        self.assertEqual(self.get_colour(1.15, 2.5), floor_colour)
        self.run_in_scene("block", 1, 2, 2, 1, 1)
        self.run_in_scene("tick", 50)
        expected = self.get_palette_colour("STATE_COLOURS.blocked")
        self.wait_until(lambda: expected in {self.get_colour(x, 2.5) for x in (1.265, 1.28)})

    def test_click_shows_order_goal_speed_and_route(self):
        self.open_scene()
        self.drag_mouse((1.5, 5.5))
        self.wait_for_text(
            "#inspector", "State moving Order move Goal 9, 1 Route 2 points, length 16 Speed 2")
        self.wait_for_colour(6.5, 5.5, self.get_palette_colour("ROUTE_COLOUR"))
        self.drag_mouse((10.5, 0.5))
        self.wait_until(lambda: self.get_text("#inspector") == "")

    def test_id_shows_target_and_why_agent_is_blocked(self):
        self.open_scene()
        self.run_in_scene("block", 1, 5, 0, 1, 7)
        self.run_in_scene("place", 42, *to_world(9.5, 1.5))
        self.run_in_scene("follow", 42, 7)
        self.run_in_scene("tick", 50)
        self.find_element("#agent-id").send_keys("42")
        self.wait_for_text("#inspector", "State blocked Reason UNREACHABLE: no path leads to its "
                                         "goal Order follow Target 7")
        self.run_in_scene("remove", 42)
        self.wait_for_text("#inspector", "no agent has id 42")

    def test_line_follows_door(self):
        self.open_scene()
        self.use_tool("line", (1.5, 1.5), (8.5, 1.5))
        self.wait_for_text("#transcript li", "CLEAR")
        self.run_in_scene("block", 1, 5, 1, 1, 1)
        self.wait_for_text("#transcript li", "BLOCKED at cell 5, 1")
        self.run_in_scene("unblock", 1)
        self.wait_for_colour(7.5, 1.5, self.get_palette_colour("SUCCESS_COLOUR"))

    def test_door_on_large_map_needs_no_new_read(self):
        drawing = ("." * 700 + "\n") * 700
        self.upload_map("plain", drawing)
        self.server.run_command("scene", "wide", "plain")
        self.browser.get(f"{self.server.url}#show=wide")
        self.wait_until(lambda: self.evaluate("page.view?.grid?.unloadedTiles.size") == 0)
        self.evaluate("{ page.view.grid.loadTile = null; }")  # Another read would now throw.
        self.server.run_command("block", "wide", 1, 600, 600, 20, 20)
        self.wait_for_colour(610, 610, self.get_palette_colour("OBSTACLE_COLOURS.wall"))

    def test_scene_of_replaced_map_says_so(self):
        self.open_scene()
        self.upload_map("yard", "..#\n...\n")
        self.wait_for_text("#map-warning", "This scene keeps the earlier one")
        self.assertIn("12 × 7 cells", self.get_text("#summary"))

    def test_one_finger_pans_and_two_zoom(self):
        self.open_scene()
        x, y = self.to_window(6, 3)
        self.touch("touchStart", (x, y))
        self.touch("touchMove", (x + 60, y))
        self.touch("touchEnd")
        self.wait_until(lambda: abs(self.to_window(6, 3)[0] - (x + 60)) < 1)
        scale = self.evaluate("page.camera.scale")
        self.touch("touchStart", (x - 50, y), (x + 50, y))
        self.touch("touchMove", (x - 100, y), (x + 100, y))
        self.touch("touchEnd")
        self.wait_until(lambda: abs(self.evaluate("page.camera.scale") / scale - 2) < 0.05)

    def test_names_stay_text(self):
        self.open_scene("<img src=x> \"a\" \\ 'b' size=2 #é")
        self.use_tool("line", (1.5, 3.5), (7.5, 3.5))
        self.wait_for_text("#transcript", "BLOCKED")
        self.assertIn("<img src=x>", self.get_text("#transcript"))
        self.run_in_scene("drop")
        self.wait_for_text("#problem", "No map or scene is called <img src=x>")
        self.assertEqual(self.browser.find_elements(By.CSS_SELECTOR, "img[src=x]"), [])
