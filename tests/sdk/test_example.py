"""The Python example, run as a user would."""

import subprocess
import sys
import unittest

from programs import BIN, ROOT, serve


class ExampleTest(unittest.TestCase):
    def test_the_guards_keep_walking(self):
        server = self.enterContext(serve(BIN))
        command = [sys.executable, f"{ROOT}/clients/python/examples/patrol.py", server.address]
        self.assertRegex(subprocess.check_output(command, text=True),
                         r"^20 guards made \d{3} trips\n$")
