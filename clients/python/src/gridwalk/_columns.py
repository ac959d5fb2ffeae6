"""Copies whole columns into and out of messages, as the schema's descriptors describe them.

A packed column's wire format is a little-endian array, so it is copied as one block of bytes. The
generated classes would create a Python number for each item.
"""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterable
from functools import cache, partial
from itertools import chain
from typing import Any, TypeAlias, TypeVar

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message
from google.protobuf.unknown_fields import UnknownFieldSet
from google.protobuf.wrappers_pb2 import BytesValue, UInt32Value

import gridwalk.v1.gridwalk_pb2 as pb

Floats: TypeAlias = Iterable[float] | Iterable[Iterable[float]]
"""An `array`, a NumPy array of any shape, a flat list, or a list of rows such as points."""
Integers: TypeAlias = Iterable[int]
Flags: TypeAlias = Iterable[bool] | bytes

_M = TypeVar("_M", bound=Message)
_TYPE_CODES = {FieldDescriptor.TYPE_FLOAT: "f", FieldDescriptor.TYPE_FIXED32: "I",
               FieldDescriptor.TYPE_SFIXED32: "i"}
_LENGTH_DELIMITED = 2


def set_fields(message: _M, /, **values: Any) -> _M:
    """Sets each field of `message` whose value is not None, and returns `message`."""
    for name, value in values.items():
        if value is not None:
            _create_setter(message.DESCRIPTOR, name)(message, value)
    return message


def unpack(message: Message) -> dict[str, Any]:
    """Returns each field of a message of columns, as an `array` or as bytes."""
    opaque = pb.Empty.FromString(message.SerializeToString())
    blocks = {field.field_number: field.data for field in UnknownFieldSet(opaque)}
    columns = {}
    for name, number, type_code in _list_columns(message.DESCRIPTOR):
        block = blocks.get(number, b"")
        columns[name] = array(type_code, block) if type_code else block
    return columns


@cache
def _list_columns(descriptor: Any) -> list[tuple[str, int, str | None]]:
    return [(field.name, field.number, _TYPE_CODES.get(field.type)) for field in descriptor.fields]


@cache
def _create_setter(descriptor: Any, name: str) -> Callable[[Any, Any], object]:
    field = descriptor.fields_by_name[name]
    if field.default_value == []:  # It is repeated.
        if field.type in _TYPE_CODES:
            tag = UInt32Value(value=field.number << 3 | _LENGTH_DELIMITED).SerializeToString()
            return partial(_append_column, tag[1:], _TYPE_CODES[field.type])
        return lambda message, value: getattr(message, name).extend(value)
    if field.type == FieldDescriptor.TYPE_MESSAGE:
        return lambda message, value: getattr(message, name).CopyFrom(value)
    if field.type == FieldDescriptor.TYPE_BYTES:
        return lambda message, value: setattr(message, name, _convert_to_bytes(value, "B"))
    return lambda message, value: setattr(message, name, value)


def _append_column(tag: bytes, type_code: str, message: Message, values: Any) -> None:
    """Wrapper messages encode the varints of the tag and the length, after their own first byte."""
    if block := _convert_to_bytes(values, type_code):
        message.MergeFromString(tag + BytesValue(value=block).SerializeToString()[1:])


def _convert_to_bytes(values: Any, type_code: str) -> bytes:
    try:
        view = memoryview(values)
        if view.format == type_code:
            return view.tobytes()
        items: Any = memoryview(view.tobytes()).cast(view.format)
    except (TypeError, ValueError):  # `values` is not a buffer of native numbers.
        items = list(values)
        if items and isinstance(items[0], Iterable):
            items = chain.from_iterable(items)
    return array(type_code, items).tobytes()
