"""The interfaces. Each executes a list of requests, and returns their time and their answers."""

from __future__ import annotations

import http.client
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import IO, Protocol
from urllib.parse import urlsplit

from gridwalk import pb
from programs import BIN, BUILD, ROOT, Server, serve

from .run_result import AnswerError, RunResult
from .frames import encode_frame, read_frame
from .maps import TestMap
from .cli_commands import format_commands

DRIVER_COMMANDS: dict[str, list[str | Path]] = {
    "library": [BUILD / "tests/interface_bench_library"],
    "TCP": [BUILD / "tests/interface_bench_tcp"],
    "Java": ["java", "Player"],
    "Python": [sys.executable, "-B", "-m", "interface_bench.drivers.driver"],
    "Node.js": ["node", ROOT / "clients/node/bench/driver.ts"],
}
# The row timeout bounds a query. The largest .gat file exceeds the default frame limit.
SERVER_FLAGS = ["--query-deadline-ms", 0, "--max-frame-bytes", 64 << 20]
HEALTH = pb.Request(get_health=pb.Empty())
WARM_UP = pb.Request(name="tanks", check_barriers={"segments": [48] * 4})
# Enough to open a client's connections, and for Java to compile its calls.
WARM_UP_CALLS = {"library": 0, "TCP": 10, "Java": 10_000, "Python": 100, "Node.js": 2000,
                 "CLI": 10, "HTTP": 10}


class Interface(Protocol):
    def execute(self, requests: Sequence[pb.Request]) -> RunResult: ...


class Driver:
    """A program in drivers/, which does its own timing."""

    def __init__(self, requests: IO[bytes], responses: IO[bytes]) -> None:
        self.requests, self.responses = requests, responses

    def execute(self, requests: Sequence[pb.Request]) -> RunResult:
        _write_and_flush(self.requests, b"".join(map(encode_frame, [*requests, pb.Request()])))
        run = RunResult()
        for _ in requests:
            if (message := read_frame(self.responses)) is None:
                raise AnswerError("the driver stopped")
            run.add_response(pb.Response.FromString(message))
        return run


class CommandLine:
    """One `gridwalk --json`, fed through a pipe. It keeps many commands in flight."""

    def __init__(self, lines: IO[bytes], replies: IO[bytes], writer: ThreadPoolExecutor) -> None:
        self.lines, self.replies, self.writer = lines, replies, writer

    def execute(self, requests: Sequence[pb.Request]) -> RunResult:
        lines = _format_commands(requests)
        text = "".join(f"{line}\n" for line in lines).encode()
        started = time.perf_counter()
        self.writer.submit(_write_and_flush, self.lines, text)
        replies = [self.replies.readline() for _ in lines]
        return _parse_replies(time.perf_counter() - started, lines, replies)


class Http:
    """A round trip for each command, as the viewer makes them."""

    def __init__(self, connection: http.client.HTTPConnection) -> None:
        self.connection = connection

    def execute(self, requests: Sequence[pb.Request]) -> RunResult:
        if not (lines := _format_commands(requests)):
            return RunResult()
        # Reconnects: the server closes a connection that has idled while others were timed.
        with closing(self.connection):
            self._post("hello")
            started = time.perf_counter()
            replies = [self._post(line) for line in lines]
            return _parse_replies(time.perf_counter() - started, lines, replies)

    def _post(self, line: str) -> bytes:
        self.connection.request("POST", "/command", line.encode())
        return self.connection.getresponse().read()


@contextmanager
def connect(name: str, server: Server) -> Iterator[Interface]:
    if name == "HTTP":
        yield Http(http.client.HTTPConnection(urlsplit(server.url).netloc))
    elif name == "CLI":
        command = [BIN / "gridwalk", "--json", "--server", server.address]
        with (tempfile.TemporaryDirectory() as directory, ThreadPoolExecutor(1) as writer,
              _open_pipes(command, directory) as pipes):
            yield CommandLine(*pipes, writer)
    else:
        with _open_pipes([*DRIVER_COMMANDS[name], server.address]) as pipes:
            yield Driver(*pipes)


class Harness:
    """A server and the interfaces, each started when it is first needed."""

    def __init__(self) -> None:
        self._stack = ExitStack()
        self._server: Server | None = None
        self._interfaces: dict[str, Interface] = {}
        self._loaded: set[tuple[str, str]] = set()

    @property
    def server(self) -> Server:
        self._server = self._server or self._stack.enter_context(serve(BIN, *SERVER_FLAGS))
        return self._server

    def get_interface(self, name: str) -> Interface:
        if name not in self._interfaces:
            self._interfaces[name] = self._stack.enter_context(connect(name, self.server))
            self._interfaces[name].execute([WARM_UP] * WARM_UP_CALLS[name])
        return self._interfaces[name]

    def prepare(self, interface: str, test_map: TestMap | None) -> None:
        """Makes sure that `interface` has started, and has the map."""
        self.get_interface(interface)
        loader = "library" if interface == "library" else "TCP"
        if test_map and (loader, test_map.name) not in self._loaded:
            self.get_interface(loader).execute([test_map.create_load_request(test_map.name)])
            self._loaded.add((loader, test_map.name))

    def close(self) -> None:
        """Stops everything, even in mid-request. The next use restarts it."""
        self._stack.close()
        self._server, self._interfaces, self._loaded = None, {}, set()


@contextmanager
def _open_pipes(command: Sequence[object],
                directory: str | None = None) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
    process = subprocess.Popen(list(map(str, command)), stdin=subprocess.PIPE,
                               stdout=subprocess.PIPE, cwd=directory)
    assert process.stdin and process.stdout
    try:
        yield process.stdin, process.stdout
    finally:
        process.kill()
        process.wait()


def _write_and_flush(pipe: IO[bytes], data: bytes) -> None:
    pipe.write(data)
    pipe.flush()


def _format_commands(requests: Iterable[pb.Request]) -> list[str]:
    return [line for request in requests for line in format_commands(request)]


def _parse_replies(seconds: float, lines: Iterable[str], replies: Iterable[bytes]) -> RunResult:
    run = RunResult(seconds)
    for line, reply in zip(lines, replies):
        if not reply:
            raise AnswerError(f"`{line[:80]}` had no reply")
        run.add_reply(line, json.loads(reply))
    return run
