"""Reduces replies to status counts and a checksum, which every interface can provide."""

from __future__ import annotations

import math
from array import array
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from gridwalk import FLOOR, pb

ValueGetter = Callable[[Any], Any]  # From a reply to the numbers of its checksum.

# By member of Response.body. Paths of equal cost may differ, so their points are left out.
WIRE_VALUES: dict[str, ValueGetter] = {
    "paths":
    lambda paths: chain(paths.costs, paths.link_ids),
    "hits":
    lambda hits: chain(hits.distances, hits.agents),
    "verdicts":
    lambda verdicts: verdicts.indexes,
    "points":
    lambda picked: picked.points,
    "region":
    lambda region: [region.cells.count(FLOOR)],
    "tick":
    lambda tick: chain(tick.x, tick.y, tick.event_others),
    "found_agents":
    lambda found: found.ids,
    "views":
    lambda views: [int.from_bytes(views.bits, "big").bit_count()],
    "contents":
    lambda contents: [len(contents.agents.ids),
                      len(contents.obstacles),
                      len(contents.links)],
    "map":
    lambda info: [info.walkable], }

# The same values, by command.
TEXT_VALUES: dict[str, ValueGetter] = {
    "path": lambda reply: [reply["cost"], *(link["id"] for link in reply.get("links", []))],
    "ray": lambda reply: [reply["distance"], reply.get("agent", 0)],
    "find": lambda reply: reply["ids"],
    "fov": lambda reply: (row.count("1") for row in reply["rows"]),
    "check": lambda reply: [reply["index"]],
    "points": lambda reply: chain.from_iterable(reply["points"]),
    "read": lambda reply: (row.count(".") for row in reply["rows"]),
    "tick": lambda reply: chain((agent[axis] for agent in reply["agents"] for axis in "xy"),
                                (event.get("other", 0) for event in reply["events"])),
    "agents": lambda reply: [len(reply["agents"])],
    "obstacles": lambda reply: [len(reply["obstacles"]), len(reply["links"])],
    "upload": lambda reply: [reply["walkable"]],
    "describe": lambda reply: [reply["walkable"]],
}


class AnswerError(Exception):
    """An interface gave an error, or an unexpected answer."""


@dataclass
class RunResult:
    """One execution of a job."""

    seconds: float = 0
    calls: int = 0
    statuses: Counter[str] = field(default_factory=Counter)  # All but OK, and events.
    checksum: float = 0

    def add_response(self, response: pb.Response) -> None:
        """Takes a driver's response, whose id is its nanoseconds."""
        kind = response.WhichOneof("body") or "done"
        body = getattr(response, kind)
        if kind == "error":
            raise AnswerError(body.message)
        for status, count in Counter(getattr(body, "statuses", b"")).items():
            name = pb.Status.Name(status).removeprefix("STATUS_")
            if not pb.STATUS_OK <= status < pb.STATUS_OUT_OF_MEMORY:
                raise AnswerError(f"{count} items gave {name}")
            self._add_status(name, count)
        for event_type, count in Counter(getattr(body, "event_types", b"")).items():
            self._add_status(pb.EventType.Name(event_type).replace("_TYPE", ""), count)
        self.seconds += response.id / 1e9
        self.calls += 1
        self.checksum += sum(WIRE_VALUES[kind](body)) if kind in WIRE_VALUES else 0

    def add_reply(self, line: str, reply: Any) -> None:
        """Takes the JSON reply to a command."""
        if "error" in reply:
            raise AnswerError(f"`{line[:80]}`: {reply['error']}")
        command = line.split(maxsplit=1)[0]
        self._add_status(reply["status"], 1)
        self.calls += 1
        for event in reply.get("events", []):
            self._add_status(f"EVENT_{event['type']}", 1)
        if command in TEXT_VALUES:
            # Text has the shortest decimal that rounds to each 32-bit float.
            self.checksum += sum(array("f", TEXT_VALUES[command](reply)))

    def add_answers(self, other: RunResult) -> None:
        self.statuses += other.statuses
        self.checksum += other.checksum

    def require_equal(self, other: RunResult, other_name: str) -> None:
        # The tolerance covers the order of summation.
        is_close = math.isclose(self.checksum, other.checksum, rel_tol=1e-12)
        if self.statuses != other.statuses or not is_close:
            raise AnswerError(f"answered {dict(self.statuses)} with a checksum of {self.checksum}"
                              f", but {other_name} {dict(other.statuses)} with {other.checksum}")

    def _add_status(self, status: str, count: int) -> None:
        if status != "OK":
            self.statuses[status] += count
