"""What a row of the table is."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from gridwalk import pb

from .run_result import AnswerError, RunResult

if TYPE_CHECKING:
    from .interfaces import Harness
    from .maps import TestMap

ALL_INTERFACES = ("library", "TCP", "Java", "Python", "Node.js", "CLI", "HTTP")
REMOTE_INTERFACES = ALL_INTERFACES[1:]
BINARY_INTERFACES = ALL_INTERFACES[:5]
NON_HTTP_INTERFACES = ALL_INTERFACES[:-1]  # HTTP takes a round trip for each item.
SCENE = "bench"


@dataclass(frozen=True)
class Job:
    name: str  # "path far, partial" is a variant of "path far".
    input: str
    unit: str  # What an item is.
    create_script: Callable[[], Script | ProcessJob]  # Called only if the job is run.
    size: int = 0  # Rows that differ only in this show how the cost grows.
    interfaces: Sequence[str] = ALL_INTERFACES

    @property
    def label(self) -> str:
        return f"{self.input}, {self.size:,}" if self.size else self.input


@dataclass(frozen=True)
class Script:
    """Requests that leave the server as they found it, so that every run is the same."""

    item_count: int
    timed: Sequence[pb.Request]
    test_map: TestMap | None = None
    before: Sequence[pb.Request] = ()
    after: Sequence[pb.Request] = ()
    # Untimed, but through the measured interface, before and after `timed`.
    preparation: Sequence[pb.Request] = ()
    verification: Sequence[pb.Request] = ()  # Its answers count as those of `timed`.
    expected_checksum: float | None = None
    expected_status: str = ""  # A status that must occur, or the job is not timing what it says.

    def run(self, harness: Harness, interface: str) -> RunResult:
        # The client libraries own their scenes. Text commands would only make the set-up slower.
        setup_interface = harness.get_interface(interface if interface in
                                                BINARY_INTERFACES else "TCP")
        setup_interface.execute(self.before)
        measured = harness.get_interface(interface)
        measured.execute(self.preparation)
        run = measured.execute(self.timed)
        run.add_answers(measured.execute(self.verification))
        setup_interface.execute(self.after)
        if self.expected_status and not run.statuses[self.expected_status]:
            raise AnswerError(f"no item gave {self.expected_status}, only {dict(run.statuses)}")
        if self.expected_checksum not in (None, run.checksum):
            raise AnswerError(f"expected the checksum {self.expected_checksum}, got {run.checksum}")
        return run


@dataclass(frozen=True)
class ProcessJob:
    """Work that is not a request, such as starting a program. It raises if it fails."""

    seconds: Callable[[Harness, str], float]
    item_count: int = 1
    test_map: None = None

    def run(self, harness: Harness, interface: str) -> RunResult:
        return RunResult(self.seconds(harness, interface))


def create_scene(test_map: TestMap, scene: str = SCENE) -> pb.Request:
    return pb.Request(name=scene, create_scene=pb.CreateScene(map=test_map.name))


def drop_scene(scene: str = SCENE) -> pb.Request:
    return pb.Request(name=scene, drop_scene=pb.Empty())


def create_scene_script(test_map: TestMap, item_count: int, timed: Sequence[pb.Request],
                        *before: pb.Request, expected_status: str = "") -> Script:
    """Each run has a new scene, called SCENE."""
    return Script(item_count, timed, test_map, [create_scene(test_map), *before], [drop_scene()],
                  expected_status=expected_status)
