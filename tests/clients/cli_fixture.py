"""The fixture for tests of the gridwalk command."""

import json
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

from programs import BIN, ENVIRONMENT, serve

ROOM = """\
111111111111
111110111111
111110112211
111110112211
111110111111
111111111111
"""


def run_gridwalk(
    address: str, *arguments: str | Path, script: str = ""
) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        [BIN / "gridwalk", "--server", address, *arguments],
        input=script,
        capture_output=True,
        text=True,
        env=ENVIRONMENT,
        timeout=200,
    )


class CommandTestCase(unittest.TestCase):
    """Each test has a temporary directory, and its own server with the map `room`."""

    def setUp(self) -> None:
        self.directory = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.room = self.directory / "room.txt"
        self.room.write_text(ROOM)
        self.address = self.enterContext(serve(BIN, self.room)).address

    def run_script(self, *lines: str) -> Any:
        """Returns the reply to the last line. The others must succeed."""
        process = run_gridwalk(self.address, "--json", script="\n".join(lines))
        replies = [json.loads(line) for line in process.stdout.splitlines()]
        self.assertEqual((len(replies), process.stderr), (len(lines), ""))
        self.assertEqual([reply for reply in replies[:-1] if "error" in reply], [])
        self.assertEqual(process.returncode, int("error" in replies[-1]))
        return replies[-1]

    def assert_fields(self, reply: Any, **expected: Any) -> None:
        self.assertEqual({key: reply.get(key) for key in expected}, expected, reply)
