"""The comparison of answers and the ranking of gaps, on synthetic replies and times."""

import unittest

from gridwalk import pb

from .run_result import AnswerError, RunResult
from .job import Job, Script
from .report import Row, format_duration, find_gaps, format_table_row


def create_run(**body: object) -> RunResult:
    run = RunResult()
    run.add_response(pb.Response(**body))  # type: ignore[arg-type]
    return run


def create_row(name: str, test_map: str, size: int = 0, **seconds: float) -> Row:
    job = Job(name, test_map, "item", lambda: Script(1, []), size)
    return Row(job,
               runs={interface: RunResult(time, calls=1)
                     for interface, time in seconds.items()})


def rank_rows(*rows: Row) -> list[tuple[str, str, str, int]]:
    return [(gap.row.job.name, gap.row.job.label, gap.interface, round(gap.factor))
            for gap in find_gaps(rows)]


class Answers(unittest.TestCase):
    def test_an_error_reply_raises(self) -> None:
        with self.assertRaisesRegex(AnswerError, "no such map"):
            create_run(error={"message": "no such map"})
        with self.assertRaisesRegex(AnswerError, "1 items gave NOT_FINITE"):
            create_run(barriers={"statuses": bytes([pb.STATUS_CLEAR, pb.STATUS_NOT_FINITE])})
        with self.assertRaisesRegex(AnswerError, "no such map"):
            RunResult().add_reply("describe x", {"status": "NO_SUCH_NAME", "error": "no such map"})

    def test_text_must_agree_with_the_wire_in_status_and_in_checksum(self) -> None:
        def compare_replies(status: str, cost: float) -> None:
            text = RunResult()
            text.add_reply("path room 1 1 2 2", {"status": status, "cost": cost})
            text.require_equal(
                create_run(paths={"statuses": bytes([pb.STATUS_FOUND]), "costs": [2**0.5]}), "TCP")

        compare_replies("FOUND", 1.4142135)
        self.assertRaises(AnswerError, compare_replies, "PARTIAL", 1.4142135)
        self.assertRaises(AnswerError, compare_replies, "FOUND", 1.415)

    def test_ticks_must_agree_in_their_events(self) -> None:
        def compare_events(event_type: str, other: int) -> None:
            text = RunResult()
            text.add_reply("tick arena 50", {"status": "OK", "agents": [],
                                             "events": [{"type": event_type, "other": other}]})
            text.require_equal(create_run(tick={"event_types": bytes([pb.EVENT_TYPE_TOOK_LINK]),
                                                "event_others": [7]}), "TCP")

        compare_events("TOOK_LINK", 7)
        self.assertRaises(AnswerError, compare_events, "ENTERED_VIEW", 7)
        self.assertRaises(AnswerError, compare_events, "TOOK_LINK", 8)


class Report(unittest.TestCase):
    def test_a_time_has_two_digits_and_a_unit(self) -> None:
        self.assertEqual([format_duration(time) for time in (4.56e-10, 9.99e-7, 1.234e-4, 12.3)],
                         ["0.46 ns", "1 µs", "120 µs", "12 s"])

    def test_a_cell_is_the_time_of_one_item(self) -> None:
        row = create_row("place", "field", 10_000, library=0.002)
        row.item_count, row.notes["TCP"] = 10_000, "FAILED"
        self.assertEqual(format_table_row(row, ["library", "TCP", "CLI"]),
                         "| place | field, 10,000 | item | 200 ns | FAILED |  |")

    def test_a_slow_input_option_and_size_are_ranked_widest_first(self) -> None:
        self.assertEqual(
            rank_rows(create_row("path", "room", library=1), create_row("path", "field", library=2),
                      create_row("path", "maze", library=40),
                      create_row("path, smooth", "room", library=50),
                      create_row("path, cells", "room", library=9),
                      create_row("tick", "field", 10, library=1),
                      create_row("tick", "field", 100, library=2),
                      create_row("tick", "field", 1000, library=8)),
            [("path, smooth", "room", "library", 50), ("path", "maze", "library", 20),
             ("tick", "field, 1,000", "library", 4)])

    def test_an_interface_baseline_includes_only_its_round_trip(self) -> None:
        self.assertEqual(
            rank_rows(create_row("barrier", "room", library=1, TCP=99),
                      create_row("ray", "room", library=1, TCP=3000)), [("ray", "room", "TCP", 30)])
