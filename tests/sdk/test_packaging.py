"""The Python package installs as editable, and requires the protobuf that its messages need."""

import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from programs import ROOT

# It stands in for a later protoc, whose output names the runtime that it needs.
PROTOC_WRAPPER = """#!/bin/sh
{protoc} "$@" && sed -i '3i # Protobuf Python Version: 6.33.1' \\
    "${{2#--python_out=}}/gridwalk/v1/gridwalk_pb2.py"
"""


class PackagingTest(unittest.TestCase):
    def test_an_editable_install_imports_and_names_its_runtime(self):
        directory = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for source in "clients/python", "proto/gridwalk":
            shutil.copytree(ROOT / source, directory / source,
                            ignore=shutil.ignore_patterns("*_pb2.*", "*.egg-info"))
        (directory / "protoc").write_text(PROTOC_WRAPPER.format(protoc=shutil.which("protoc")))
        (directory / "protoc").chmod(0o755)
        environment = {"PATH": f"{directory}:{os.environ['PATH']}"}
        subprocess.run([sys.executable, "-m", "venv", "--system-site-packages", "--without-pip",
                        directory / "venv"], check=True)
        python = directory / "venv/bin/python"
        subprocess.run([python, "-m", "pip", "install", "--quiet", "--no-index", "--no-deps",
                        "--no-build-isolation", "--editable", directory / "clients/python"],
                       check=True, env=environment)
        output = subprocess.check_output(
            [python, "-c", "import gridwalk, importlib.metadata as metadata;"
                           "print(gridwalk.__file__, *metadata.requires('gridwalk'))"],
            env=environment, text=True)
        self.assertRegex(output, rf"^{directory}/clients/python/src/gridwalk/__init__.py "
                                 r"protobuf ?\(?>=6\.33\.1\)?\n$")
