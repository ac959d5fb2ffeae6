"""Every job, in the order of the table."""

from collections.abc import Iterator
from pathlib import Path

from ..job import Job
from . import agent_queries, agents, crowds, edits, map_loading, queries, service


def list_all_jobs(temporary_directory: Path) -> Iterator[Job]:
    yield from queries.list_jobs()
    yield from edits.list_jobs()
    yield from agents.list_jobs()
    yield from crowds.list_jobs()
    yield from agent_queries.list_jobs()
    yield from map_loading.list_jobs(temporary_directory)
    yield from service.list_jobs()
