"""Adds the generated messages to the package, and requires a protobuf that can load them.

A build from the repository runs the protoc on PATH. An sdist holds its output, and needs none.
"""

import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py
from setuptools.command.sdist import sdist

PROJECT_DIRECTORY = Path(__file__).resolve().parent
SDIST_MESSAGES = "generated"
REQUIREMENT_FILE = "requirement.txt"


def generate_messages(output_directory: Path) -> None:
    """Writes the package gridwalk/v1, and its protobuf requirement, to `output_directory`."""
    if not shutil.which("protoc"):
        raise SystemExit("protoc is not on PATH: install protobuf-compiler, or use the sdist")
    subprocess.run(["protoc", f"--proto_path={PROJECT_DIRECTORY.parents[1] / 'proto'}",
                    f"--python_out={output_directory}", f"--pyi_out={output_directory}",
                    "gridwalk/v1/gridwalk.proto"], check=True)
    source = (output_directory / "gridwalk/v1/gridwalk_pb2.py").read_text(encoding="utf-8")
    (output_directory / REQUIREMENT_FILE).write_text(f"protobuf>={get_runtime_version(source)}")


def get_runtime_version(generated_source: str) -> str:
    """From protoc 25, the code names its runtime. Before, protoc N.P or 3.N.P went with 4.N.P."""
    if header := re.search(r"^# Protobuf Python Version: ([\d.]+)", generated_source, re.MULTILINE):
        return header[1]
    protoc_version = subprocess.check_output(["protoc", "--version"], text=True).split()[1]
    return "4." + protoc_version.removeprefix("3.")


class BuildWithMessages(build_py):  # type: ignore[misc]
    def run(self) -> None:
        super().run()
        package_root = PROJECT_DIRECTORY / "src" if self.editable_mode else Path(self.build_lib)
        shutil.copytree(messages / "gridwalk/v1", package_root / "gridwalk/v1", dirs_exist_ok=True)


class SdistWithMessages(sdist):  # type: ignore[misc]
    def make_release_tree(self, base_dir: str, files: list[str]) -> None:
        super().make_release_tree(base_dir, files)
        shutil.copytree(messages, Path(base_dir) / SDIST_MESSAGES, dirs_exist_ok=True)


with tempfile.TemporaryDirectory() as temporary_directory:
    messages = PROJECT_DIRECTORY / SDIST_MESSAGES
    if not messages.is_dir():
        messages = Path(temporary_directory)
        generate_messages(messages)
    setup(cmdclass={"build_py": BuildWithMessages, "sdist": SdistWithMessages},
          install_requires=[(messages / REQUIREMENT_FILE).read_text()])
