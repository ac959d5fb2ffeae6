"""The exceptions that a call raises, in addition to TimeoutError and ConnectionError."""

from __future__ import annotations

import gridwalk.v1.gridwalk_pb2 as pb


class GridwalkError(Exception):
    """A request was rejected, and changed nothing."""

    def __init__(self, error: pb.Error) -> None:
        super().__init__(f"{get_status_name(error.code)}: {error.message}")
        self.error = error
        self.code = error.code


class SceneLostError(Exception):
    """The scene could not be recovered. Create it again from the game's state."""


REQUEST_ERRORS = (GridwalkError, TimeoutError, ConnectionError)


def get_status_name(status: int) -> str:
    value = pb.DESCRIPTOR.enum_types_by_name["Status"].values_by_number.get(status)
    return str(value.name if value else status)


def create_rejection(code: pb.Status | str, message: str) -> GridwalkError:
    return GridwalkError(pb.Error(code=code, message=message))


def has_code(error: BaseException | None, *codes: int) -> bool:
    return isinstance(error, GridwalkError) and error.code in codes
