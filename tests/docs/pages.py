"""The manual's pages, split into prose and fenced blocks."""

import re
from dataclasses import dataclass
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
PAGES = [SOURCE / "README.md", *sorted(SOURCE.glob("docs/*.md"))]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


@dataclass
class Block:
    language: str
    text: str


def list_blocks(page: Path) -> list[Block]:
    return [Block(*matches) for matches in FENCE.findall(page.read_text())]


def get_prose(page: Path) -> str:
    return FENCE.sub("", page.read_text())
