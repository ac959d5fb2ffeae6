"""Fails when the schema gains something that the Python package cannot express."""

import dataclasses
import inspect
from contextlib import suppress
from unittest import mock

import gridwalk
from gridwalk import GridwalkError, Orders, pb
from gridwalk._connection import Connection

from .fixtures import DOOR, HALL, ClientTestCase

SAMPLES = {"int": 2, "float": 1.5, "bool": True, "Floats": [1.5, 1.5], "Integers": [1],
           "Flags": [True], "Iterable[pb.Area]": [DOOR], "pb.Mover": pb.Mover(),
           "pb.PathOptions": pb.PathOptions(), "pb.EditScene": pb.EditScene(),
           "pb.Diagonals": pb.DIAGONALS_ALWAYS}
# The caller passes these messages whole, so each of their fields is reachable.
WHOLE_MESSAGES = {"Mover", "PathOptions", "Area", "EditScene", "Grid", "MapFile"}
# These concern one server, and are sent with `Client.call` or by the client itself.
SERVER_FIELDS = {f"Request.{name}" for name in
                 ("id", "hello", "list_maps", "list_scenes", "keep_alive", "get_health",
                  "get_stats")}


def call_with_samples(method, **overrides):
    """Passes every parameter, with a value that is not a default."""
    return method(**{name: overrides.get(name) or SAMPLES[
        parameter.annotation.removesuffix(" | None")]
        for name, parameter in inspect.signature(method).parameters.items()})


def list_methods(instance, excluded):
    return [method for name, method in inspect.getmembers(instance, inspect.ismethod)
            if not name.startswith("_") and name not in excluded]


def list_schema_fields(descriptor):
    for field in descriptor.fields if descriptor.name not in WHOLE_MESSAGES else ():
        if (name := f"{descriptor.name}.{field.name}") not in SERVER_FIELDS:
            yield name
            if field.message_type:
                yield from list_schema_fields(field.message_type)


def list_set_fields(message):
    for field, value in message.ListFields():
        yield f"{message.DESCRIPTOR.name}.{field.name}"
        if field.message_type:
            for item in value if field.default_value == [] else [value]:
                yield from list_set_fields(item)


class SchemaCoverageTest(ClientTestCase):
    async def test_the_methods_reach_every_field_of_a_request(self):
        def record_and_send(connection, request, timeout_s):
            reached_fields.update(list_set_fields(request))
            reached_types.update(group.type for group in request.tick.orders)
            return send(connection, request, timeout_s)

        reached_fields, reached_types, send = set(), set(), Connection.send
        self.enterContext(mock.patch.object(Connection, "send", record_and_send))
        self.enterContext(mock.patch("gridwalk._recovery_log._MAX_PART_BYTES", 16))
        orders = Orders()
        for method in list_methods(orders, {"add"}):
            call_with_samples(method)
        scene = await self.create_scene()
        for method in list_methods(scene, {"with_deadline", "move_to", "drop"}):
            with suppress(GridwalkError):  # The samples need not be valid together.
                await call_with_samples(method, orders=orders)
        saved = await scene.save()
        await scene.drop()
        await self.client.load_map("hall", pb.MapFile(content=b"1,1\n1,0\n", file_name="hall.csv"))
        await self.client.load_map("other", HALL)
        await self.client.unload_map("hall")
        await self.client.restore_scene("restored", saved)

        self.assertEqual(set(list_schema_fields(pb.Request.DESCRIPTOR)) - reached_fields, set())
        self.assertEqual(set(pb.OrderType.values()) - reached_types, {pb.ORDER_TYPE_UNSPECIFIED})

    async def test_each_result_has_the_fields_of_its_message(self):
        results = inspect.getmembers(gridwalk, dataclasses.is_dataclass)
        self.assertIn("TickResult", dict(results))
        for name, result_type in results:
            self.assertEqual({field.name for field in dataclasses.fields(result_type)},
                             set(getattr(pb, name).DESCRIPTOR.fields_by_name))
