"""Runs Gridwalk's programs for the Python tests and benchmarks.

BUILD_DIRECTORY selects the build. The default is build/release.
"""

import contextlib
import json
import os
import re
import subprocess
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
BUILD = Path(os.environ.get("BUILD_DIRECTORY", ROOT / "build/release")).resolve()
BIN = BUILD / "bin"
ENVIRONMENT = {name: os.environ[name] for name in os.environ if not name.startswith("GRIDWALK_")}


class Server:
    """A server on free ports. Its working directory is /, so pass absolute paths."""

    def __init__(self, bin_directory: Path, command: Sequence[object],
                 environment: dict[str, str]) -> None:
        self.bin_directory, self.environment, self._command = bin_directory, environment, command
        self.address, self.url = "127.0.0.1:0", ""

    @property
    def port(self) -> int:
        return int(self.address.split(":")[1])

    @property
    def exit_status(self) -> int | None:
        """None while the process is running."""
        return self._process.poll()

    def start(self) -> None:
        """Starts the process. A restart listens on the same `address`."""
        command = [*self._command, "--listen", self.address, "--http", "127.0.0.1:0"]
        self._process = subprocess.Popen(list(map(str, command)), env=self.environment, cwd="/",
                                         stderr=subprocess.PIPE, text=True)
        try:
            self.address, self.url = self._read_addresses()
        except BaseException:
            self.kill()
            raise
        finally:
            # Consumes the log, so that its pipe does not fill.
            threading.Thread(target=self._process.communicate).start()

    def _read_addresses(self) -> tuple[str, str]:
        assert self._process.stderr
        log, addresses = "", dict[str, str]()
        while len(addresses) < 2:
            line = self._process.stderr.readline()
            assert line, f"the server exited:\n{log}"
            log += line
            addresses = dict(re.findall(r"(?:listening|http) (address|url)=(\S+)", log))
        return addresses["address"], addresses["url"]

    def send_signal(self, signal_number: int) -> None:
        self._process.send_signal(signal_number)

    def drain(self) -> int:
        """Sends SIGTERM, and returns the exit status."""
        self._process.terminate()
        return self._process.wait(60)

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()

    def run_command(self, *arguments: object) -> Any:
        """Runs the gridwalk command against this server, and returns its JSON output."""
        command = [self.bin_directory / "gridwalk", "--server", self.address, "--json", *arguments]
        output = subprocess.check_output(list(map(str, command)), env=self.environment)
        return json.loads(output)


@contextlib.contextmanager
def serve(bin_directory: Path, *arguments: object, launcher: Sequence[str] = (),
          **environment: str) -> Iterator[Server]:
    """Yields a running server from `bin_directory`, and kills it afterwards."""
    server = Server(bin_directory, [*launcher, bin_directory / "gridwalk-server", *arguments],
                    ENVIRONMENT | environment)
    server.start()
    try:
        yield server
    finally:
        server.kill()
