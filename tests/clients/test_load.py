"""gridwalk load does the work that it is asked for, and detects a faulty server."""

import contextlib
import json
import socket
import socketserver
import struct
import threading
from collections.abc import Callable, Iterator
from typing import Any

from cli_fixture import CommandTestCase, run_gridwalk

ONE_CLEAR = b"\x22\x03\x0a\x01\x02"  # How the response to one barrier query ends.
ONE_BLOCKED = b"\x22\x03\x0a\x01\x03"

ResponseMutator = Callable[[int, bytes], bytes]  # Of a connection's index and a response.


@contextlib.contextmanager
def run_proxy(address: str, mutate: ResponseMutator) -> Iterator[str]:
    """Proxies a server. Connection 0 prepares the load, and the later ones carry it."""
    host, port = address.split(":")
    connection_indexes = iter(range(100))

    class Relay(socketserver.StreamRequestHandler):
        def handle(self) -> None:
            connection_index = next(connection_indexes)
            with socket.create_connection((host, int(port))) as server, server.makefile(
                "rb"
            ) as responses, contextlib.suppress(ConnectionError):
                while header := self.rfile.read(4):
                    server.sendall(header + self.rfile.read(int.from_bytes(header, "big")))
                    length = int.from_bytes(responses.read(4), "big")
                    response = mutate(connection_index, responses.read(length))
                    self.wfile.write(len(response).to_bytes(4, "big") + response)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as relay:
        threading.Thread(target=relay.serve_forever, args=[0.01]).start()
        try:
            yield f"127.0.0.1:{relay.server_address[1]}"
        finally:
            relay.shutdown()


def count_requests_by_kind(report: Any) -> dict[str, int]:
    return {row["kind"]: row["requests"] for row in report["kinds"]}


class LoadTest(CommandTestCase):
    def test_a_closed_loop_keeps_the_shares_of_its_mix(self) -> None:
        report = self.run_script(
            "load mix=barrier:6,path:3,tick:1 batch=50 pipeline=1000 connections=3 "
            "threads=2 duration=0.5"
        )
        total = report["total"]
        self.assert_fields(total, errors=0, wrong=0, unanswered=0)
        for kind, share in ("barrier", 0.6), ("path", 0.3), ("tick", 0.1):
            self.assertAlmostEqual(
                count_requests_by_kind(report)[kind] / total["requests"], share, 1
            )
        self.assertTrue(0 < total["p50_us"] <= total["p99.9_us"] <= total["max_us"])
        self.assert_fields(self.run_script("scenes"), scenes=[])

    def test_a_fixed_rate_accounts_for_every_request_that_was_due(self) -> None:
        total = self.run_script("load mix=barrier batch=10 rate=1000 duration=0.5 threads=2")[
            "total"
        ]
        self.assertEqual(total["requests"] + total["unsent"], 500)

    def test_a_game_plays_every_frame_while_scenes_are_replaced(self) -> None:
        report = self.run_script(
            "load mix=game scenes=20 agents=5 players=2 duration=1 doors=0.1 lifetime=0.25"
        )
        counts = count_requests_by_kind(report)
        self.assert_fields(report, status="OK")
        self.assertEqual(counts["tick"] + report["total"]["unsent"], 20 * 20)
        self.assertEqual(counts["find"], counts["tick"])
        self.assertGreater(report["game"]["events_per_frame"], 0)
        self.assertEqual(counts["create"], counts["drop"])
        self.assertGreater(report["total"]["items_per_s"], 0)
        self.assert_fields(self.run_script("scenes"), scenes=[])

    def test_a_scenario_is_checked_against_its_lengths(self) -> None:
        scenario = self.directory / "room.scen"
        command = f"load mix=path batch=100 duration=0.05 scenario={scenario}"
        for row, status, expected_message in (
            ("12 6 0 0 4 1 4.41421", "OK", ""),
            ("12 6 0 0 4 1 4.5", "WRONG_REPLY", "0.5 0.5 4.5 1.5"),
            ("13 6 0 0 4 1 4.41421", "BAD_SCENARIO", "another size"),
            ("12 6 0 0 four 1 4", "BAD_SCENARIO", "room.scen:3: "),
        ):
            scenario.write_text(f"version 1\r\n\r\n0\tmaps/room.map\t{row}\r\n")
            report = self.run_script(command)
            self.assert_fields(report, status=status)
            self.assertIn(expected_message, report.get("error", ""))

    def test_options_that_would_mislead_are_rejected(self) -> None:
        for options in (
            "mix=paths",
            "mix=path:0",
            "mix=game rate=5",
            "scenes=5",
            "agents=5",
            "finds=0",
            "mix=game radius=2",
            "mix=tick hz=1e9",
        ):
            self.assert_fields(self.run_script(f"load {options}"), status="BAD_REQUEST")


class FaultyServerTest(CommandTestCase):
    def run_load_through_proxy(self, mutate: ResponseMutator, options: str) -> Any:
        with run_proxy(self.address, mutate) as address:
            process = run_gridwalk(address, "--json", "load", "connections=1", *options.split())
        report = json.loads(process.stdout)
        self.assertEqual(process.returncode, int("error" in report))
        return report

    def test_a_wrong_answer_is_detected_before_the_run_or_in_it(self) -> None:
        for faulty_index in 0, 1:

            def flip_status(connection_index: int, response: bytes) -> bytes:
                return (
                    response.replace(ONE_CLEAR, ONE_BLOCKED)
                    if connection_index == faulty_index
                    else response
                )

            report = self.run_load_through_proxy(
                flip_status, "mix=barrier pipeline=50 duration=0.3"
            )
            self.assert_fields(report, status="WRONG_REPLY")
            self.assertEqual(report.get("total", {}).get("wrong", 0) > 0, faulty_index == 1)

    def test_a_monster_that_jumps_or_enters_a_wall_is_detected(self) -> None:
        for xs, expected_message in ((0.5, 4.5), "faster than its speed"), (
            (5.5, 5.5),
            "in a wall",
        ):
            # The second tick, with an OK, and monster 1 at two positions in row 1.
            tick = struct.pack(
                "<3B 2B2I 2B2f 2B2f", 0x0A, 1, 1, 0x12, 8, 1, 1, 0x1A, 8, *xs, 0x22, 8, 1.5, 1.5
            )
            prefix = b"\x08\x02\x52"

            def replace_tick(connection_index: int, response: bytes) -> bytes:
                is_second_tick = connection_index == 1 and response.startswith(prefix)
                return prefix + bytes([len(tick)]) + tick if is_second_tick else response

            report = self.run_load_through_proxy(replace_tick, "mix=tick pipeline=5 duration=0.3")
            self.assertIn(expected_message, report["error"])

    def test_a_draining_server_is_not_an_error(self) -> None:
        report = self.run_load_through_proxy(
            lambda connection_index, response: response + b"\x10\x01" * connection_index,
            "mix=barrier,path batch=100 duration=0.1",
        )
        self.assert_fields(report, status="OK")

    def test_a_lost_connection_leaves_requests_unanswered(self) -> None:
        def disconnect(connection_index: int, response: bytes) -> bytes:
            if connection_index == 1 and response.endswith(ONE_CLEAR):
                raise ConnectionError
            return response

        report = self.run_load_through_proxy(disconnect, "mix=barrier pipeline=3 duration=100")
        self.assert_fields(report, status="NO_SERVER")
        self.assertIn(report["total"]["unanswered"], (1, 2, 3))
