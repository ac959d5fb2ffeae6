"""Every fenced block of the manual is run, in a copy of the checkout that `./dev serve` builds.

Each page gets a new server, and its blocks run in order. A block's language says what must hold:

  sh                 its commands succeed
  console            they also print the lines that have no `$ `
  c, java, js, python
                     it runs, and prints what its `Prints:` comments say
  ini                a server starts with it
  textproto          it is a Request
  hexdump            the server answers the bytes before the blank line with those after it
  text               nothing: it is no example
"""

import re
import shutil
import tempfile
import unittest
from pathlib import Path

from docs.pages import PAGES, SOURCE, Block, list_blocks
from docs.example_runner import ExampleRunner

# The commands that are NOT run here, by how they start, and why.
SKIPPED_COMMANDS = {
    r"docker ": "needs a container engine",
    r"kubectl ": "needs a cluster",
    r"mvn ": "needs a network",
    r"micromamba |export (PATH=~/tools|LDFLAGS)": "would replace the toolchain",
    r"sudo ": "changes the system; the package suite installs into a directory",
    r"cpack |cmake -S docs/embed|cmake --build build/embed": "the package suite does the same",
    r"\./dev (build|test|lint)|cmake --preset fuzz": "CI does the same",
    r"build/fuzz/": "takes twenty minutes",
}
BENCHMARKS = SOURCE / "docs/performance.md"  # NOT run: they are long, and need a quiet machine.
TESTED_PAGES = [page for page in PAGES if page != BENCHMARKS]

SERVER_COMMAND = r"\./dev serve|gridwalk-server "
SHORT_LOAD = "duration=0.2"


def list_commands(block: Block) -> list[str]:
    """Those of a shell block, each with its continued lines or its here-document."""
    prompt = r"^\$ " if block.language == "console" else "^"
    return re.findall(prompt + r"(.*<<'END'\n(?:.*\n)*?END|(?:.*\\\n)*.+)", block.text,
                      re.MULTILINE)


def get_expected_output(block: Block) -> str:
    output = block.text
    for command in list_commands(block):
        output = output.replace(f"$ {command}\n", "", 1)
    return output


def parse_hex_dump(dump: str) -> bytes:
    return bytes.fromhex(" ".join(re.findall(r"^(?:[0-9a-f]{2} )+", dump, re.MULTILINE)))


def run_commands(runner: ExampleRunner, block: Block) -> str:
    script = ""
    for command in list_commands(block):
        if re.match(SERVER_COMMAND, command):
            runner.start_server(command)
        elif not re.match("|".join(SKIPPED_COMMANDS), command):
            script += re.sub(r"^gridwalk (--json )?load", rf"\g<0> {SHORT_LOAD}", command) + "\n"
    return runner.run_shell(script)


class Examples(unittest.TestCase):
    maxDiff = None

    def check_block(self, runner: ExampleRunner, block: Block) -> None:
        match block.language:
            case "sh":
                run_commands(runner, block)
            case "console":
                self.assertEqual(run_commands(runner, block), get_expected_output(block))
            case "c" | "java" | "js" | "python":
                printed = getattr(runner, f"run_{block.language}")(block.text).splitlines()
                self.assertEqual(printed, re.findall(r"Prints: (.*)", block.text))
            case "ini":
                runner.serve_manifest(block.text)
            case "textproto":
                runner.encode_request(block.text)
            case "hexdump":
                request, response = map(parse_hex_dump, block.text.split("\n\n"))
                self.assertEqual(runner.exchange_frames(request), response)
            case other:
                self.assertEqual(other, "text", "the block names no language that we know")

    def test_every_block_does_what_it_shows(self) -> None:
        checkout = Path(self.enterContext(tempfile.TemporaryDirectory())) / "gridwalk"
        shutil.copytree(SOURCE, checkout, ignore=shutil.ignore_patterns(".git", "build", "target",
                                                                        "node_modules", "dist"))
        runner = ExampleRunner(checkout)
        self.addCleanup(runner.stop_server)
        for page in TESTED_PAGES:
            runner.start_server("./dev serve")
            for block in list_blocks(page):
                with self.subTest(page=page.name, block=block.text.splitlines()[0]):
                    self.check_block(runner, block)

    def test_every_skipped_command_is_in_the_manual(self) -> None:
        shown = [command for page in TESTED_PAGES for block in list_blocks(page)
                 for command in list_commands(block)]
        for pattern in SKIPPED_COMMANDS:
            self.assertTrue(any(re.match(pattern, command) for command in shown), pattern)
