"""The base of the viewer's tests: headless Chromium, against a real server."""

import atexit
import functools
import os
import shutil
import tempfile
import unittest
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.ui import WebDriverWait

from programs import BIN, serve

# Two rooms, joined by a gap of one cell at the top and one of two cells at the bottom.
YARD = """\
.....#......
............
.....#......
.....#...~..
.....#......
............
............
"""
CELL_SIZE, ORIGIN = 2, -10
TIMEOUT_S = 60


def to_world(*cells):
    return [cell * CELL_SIZE + ORIGIN for cell in cells]


def write_map(path, drawing):
    path.write_text(drawing.translate(str.maketrans("#.~", "012")))
    return path


@functools.cache
def get_browser():
    options = webdriver.ChromeOptions()
    options.accept_insecure_certs = True  # The TLS test makes its own certificate authority.
    for flag in ("headless", "disable-gpu", "disable-background-networking",
                 "disable-component-update", "window-size=1000,900"):
        options.add_argument(f"--{flag}")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # Chromium has none for root.
    browser = webdriver.Chrome(options=options, service=Service(shutil.which("chromedriver")))
    atexit.register(browser.quit)
    return browser


class ViewerCase(unittest.TestCase):
    def setUp(self):
        self.browser = get_browser()
        self.directory = Path(self.enterContext(tempfile.TemporaryDirectory()))
        write_map(self.directory / "yard.txt", YARD)
        (self.directory / "maps.ini").write_text(
            f"[yard]\nfile=yard.txt\ncell_size={CELL_SIZE}\norigin={ORIGIN},{ORIGIN}\n")

    def tearDown(self):
        self.browser.get("about:blank")
        # Rejected commands are logged too, as network errors.
        errors = [entry for entry in self.browser.get_log("browser") if entry["level"] == "SEVERE"]
        self.assertEqual([entry for entry in errors if entry["source"] != "network"], [])

    def start_server(self, *flags, **environment):
        self.server = self.enterContext(
            serve(BIN, self.directory / "maps.ini", *flags, **environment))

    def upload_map(self, name, drawing):
        self.server.run_command("upload", name, write_map(self.directory / "upload.txt", drawing))

    def open_sandbox(self, url):
        self.browser.get(url)
        self.wait_for_text("#inspector", "idle")

    def wait_until(self, condition):
        WebDriverWait(self.browser, TIMEOUT_S, 0.05).until(lambda _: condition())

    def find_element(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def get_text(self, selector):
        """The visible text of the first match, with each run of white space as one space."""
        script = ("const element = document.querySelector(arguments[0]);"
                  "return element?.checkVisibility() ? element.innerText : ''")
        return " ".join(self.browser.execute_script(script, selector).split())

    def wait_for_text(self, selector, text):
        self.wait_until(lambda: text in self.get_text(selector))

    def evaluate(self, expression):
        """`page` is that of main.js."""
        return self.browser.execute_script(
            f"return import('./main.js').then(({{ page }}) => {expression})")

    def to_window(self, x, y):
        """The pixel of the window that shows a position in cells."""
        point = self.evaluate(f"page.camera.toScreen({{ x: {x}, y: {y} }})")
        canvas = self.find_element("canvas").rect
        return canvas["x"] + point["x"], canvas["y"] + point["y"]

    def get_colour(self, x, y):
        """The colour of the canvas at a position in cells, as #rrggbb."""
        point = self.evaluate(f"page.camera.toScreen({{ x: {x}, y: {y} }})")
        pixel = f"getImageData({point['x']}, {point['y']}, 1, 1).data"
        return "#" + bytes(self.evaluate(f"[...canvas.getContext('2d').{pixel}]")[:3]).hex()

    def wait_for_colour(self, x, y, expected):
        self.wait_until(lambda: self.get_colour(x, y) == expected)

    def get_palette_colour(self, expression):
        """Evaluates `expression` on the exports of palette.js."""
        return self.browser.execute_script(
            f"return import('./palette.js').then((palette) => palette.{expression})")

    def drag_mouse(self, *positions, shift=False):
        """Presses at the first position, in cells, and releases at the last."""
        actions = webdriver.ActionChains(self.browser, duration=0)
        if shift:
            actions.key_down(Keys.SHIFT)
        for index, position in enumerate(positions):
            actions.w3c_actions.pointer_action.move_to_location(*self.to_window(*position))
            actions.w3c_actions.key_action.pause()
            if index == 0:
                actions.click_and_hold()
        actions.release().key_up(Keys.SHIFT).perform()

    def use_tool(self, tool, *positions, shift=False):
        self.find_element(f"label:has([value={tool}])").click()
        self.drag_mouse(*positions, shift=shift)

    def get_scene_names(self):
        return [scene["name"] for scene in self.server.run_command("scenes")["scenes"]]
