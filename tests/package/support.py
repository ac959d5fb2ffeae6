"""A temporary directory outside the checkout, and the commands that build and install into it."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from programs import BUILD

SOURCE = Path(__file__).resolve().parents[2]


def try_command(*command, cwd=None, **environment):
    return subprocess.run(list(map(str, command)), env=os.environ | environment, cwd=cwd, text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)


def run_command(*command, **options):
    """Returns the output of `command`, which must succeed."""
    process = try_command(*command, **options)
    assert process.returncode == 0, process.stdout
    return process.stdout


class PackageTest(unittest.TestCase):
    def setUp(self):
        self.directory = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def install_build(self):
        run_command("cmake", "--install", BUILD, "--prefix", self.directory / "prefix")
        return self.directory / "prefix"

    def configure_project(self, project, *options):
        return try_command("cmake", "-G", "Ninja", "-S", project, "-B", self.directory / "build",
                           *options)

    def build_project(self, project, *options):
        """Returns the path of the executable that is named after `project`."""
        configuration = self.configure_project(project, *options)
        self.assertEqual(configuration.returncode, 0, configuration.stdout)
        run_command("cmake", "--build", self.directory / "build")
        return self.directory / "build" / project.name
