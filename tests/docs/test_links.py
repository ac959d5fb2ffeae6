"""The files and headings that the manual refers to exist."""

import re
import unittest
from pathlib import Path

from docs.pages import PAGES, SOURCE, get_prose


def list_links(page: Path) -> list[tuple[Path, str]]:
    """The file and the anchor of each link that stays within the repository."""
    return [((page.parent / file).resolve() if file else page, anchor)
            for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", get_prose(page))]


def list_anchors(page: Path) -> list[str]:
    headings = re.findall(r"^#+ (.*)", get_prose(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


class Links(unittest.TestCase):
    def test_links_lead_to_files_and_headings(self) -> None:
        for page in PAGES:
            for file, anchor in list_links(page):
                with self.subTest(page=page.name):
                    self.assertTrue(file.exists(), file)
                    if anchor:
                        self.assertIn(anchor, list_anchors(file))

    def test_readme_lists_every_page(self) -> None:
        readme, *others = PAGES
        self.assertEqual(set(others) - {file for file, _ in list_links(readme)}, set())

    def test_quoted_paths_exist(self) -> None:
        pattern = r"`((?:clients|core|docker|docs|maps|proto|server|tests)/[a-z0-9_./-]+)`"
        missing = [(page.name, path) for page in PAGES
                   for path in re.findall(pattern, get_prose(page)) if not (SOURCE / path).exists()]
        self.assertEqual(missing, [])
