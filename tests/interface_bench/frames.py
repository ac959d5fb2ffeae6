"""The wire's framing, which the drivers' pipes use too."""

from typing import IO

from gridwalk import pb


def encode_frame(message: pb.Request | pb.Response) -> bytes:
    body: bytes = message.SerializeToString()
    return len(body).to_bytes(4, "big") + body


def read_frame(stream: IO[bytes]) -> bytes | None:
    """None at the end of the stream."""
    header = stream.read(4)
    return stream.read(int.from_bytes(header, "big")) if header else None
