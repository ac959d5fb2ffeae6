"""Start-up, local tools, requests about the server, and what HTTP serves baseline commands."""

import subprocess
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, build_opener

from gridwalk import pb
from programs import BIN, ROOT, serve

from ..interfaces import HEALTH, Harness, connect
from ..job import REMOTE_INTERFACES, ProcessJob, Job, Script, create_scene, drop_scene
from ..maps import ROOM

CALL_COUNT = 20
BUNDLED = ROOT / "maps/bundled"
VIEWER_FILES = [path.name for path in (ROOT / "server/viewer").iterdir()
                if path.suffix in (".html", ".js", ".css", ".svg")]


def start_server(maps: Path, _harness: Harness, _interface: str) -> float:
    """Until it says that it is serving."""
    started = time.perf_counter()
    with serve(BIN, maps):
        return time.perf_counter() - started


def start_client(harness: Harness, interface: str) -> float:
    """From a new process, or for HTTP a new connection, to the first answer."""
    server = harness.server
    started = time.perf_counter()
    with connect(interface, server) as client:
        client.execute([HEALTH])
        return time.perf_counter() - started


def run_tool(tool: str, file: Path, _harness: Harness, _interface: str) -> float:
    started = time.perf_counter()
    subprocess.run([BIN / "gridwalk", tool, file], stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - started


def fetch_files(paths: list[str], harness: Harness, _interface: str) -> float:
    url, opener = harness.server.url, build_opener(ProxyHandler({}))
    started = time.perf_counter()
    for path in paths:
        with opener.open(url + path) as response:
            response.read()
    return time.perf_counter() - started


def script_requests(scene_count: int, **request: Any) -> Script:
    names = [f"scene{i}" for i in range(scene_count)]
    if "keep_alive" in request:
        request["keep_alive"] = {"scenes": names}
    call_count = 1 if names else CALL_COUNT
    return Script(call_count * max(scene_count, 1), [pb.Request(**request)] * call_count, ROOM,
                  [create_scene(ROOM, name) for name in names],
                  [drop_scene(name) for name in names])


def list_jobs() -> Iterator[Job]:
    for label, maps in [("tanks", BUNDLED / "tanks.txt"), ("bundled maps", BUNDLED)]:
        yield Job("start the server", label, "start",
                  partial(ProcessJob, partial(start_server, maps)), interfaces=["TCP"])
    yield Job("start a client", "server", "start", partial(ProcessJob, start_client),
              interfaces=REMOTE_INTERFACES)
    for tool in ("inspect", "draw"):
        for file in (BUNDLED / "tanks.txt", BUNDLED / "dungeon.png"):
            yield Job(tool, file.stem, "run", partial(ProcessJob, partial(run_tool, tool, file)),
                      interfaces=["CLI"])
    for body in ("hello", "get_health", "list_maps"):
        yield Job(body.replace("_", " "), "server", "call",
                  partial(script_requests, 0, **{body: {}}), interfaces=REMOTE_INTERFACES)
    yield Job("describe map", ROOM.name, "call",
              partial(script_requests, 0, name=ROOM.name, describe_map={}),
              interfaces=REMOTE_INTERFACES)
    for body in ("list_scenes", "keep_alive", "get_stats"):
        for count in (10, 500):
            yield Job(body.replace("_", " "), "server", "scene",
                      partial(script_requests, count, **{body: {}}), count, REMOTE_INTERFACES)
    for name, paths in [("the viewer's files", VIEWER_FILES), ("probes", ["healthz", "readyz"]),
                        ("metrics", ["metrics"])]:
        yield Job(f"fetch {name}", "server", "file",
                  partial(ProcessJob, partial(fetch_files, paths), len(paths)), interfaces=["HTTP"])
