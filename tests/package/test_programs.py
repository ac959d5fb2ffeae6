"""The installed programs work outside the checkout, and ./dev selects a suitable compiler."""

import os
import shutil

from package.support import SOURCE, PackageTest, run_command, try_command
from programs import BUILD, serve

# The test's compiler, but it reports itself as GCC 12.
OLD_COMPILER = '#!/bin/sh\nexec {compiler} -U__GNUC__ -D__GNUC__=12 "$@"\n'
# Stops `./dev serve` once it has configured the build.
CMAKE_WITHOUT_BUILD = ('#!/bin/sh\n[ "$1" != --build ] || {{ echo configured; exit 3; }}\n'
                       'exec {cmake} "$@"\n')


class Programs(PackageTest):
    def assert_serves_bundled_maps(self, prefix):
        with serve(prefix / "bin") as server:
            names = {entry["name"] for entry in server.run_command("maps")["maps"]}
            self.assertEqual(names, {"dungeon", "tanks", "town"})
            response = server.run_command("barrier", "town", -9999, 0, 0, 0)
            self.assertEqual(response["status"], "OFF_MAP")

    def write_script(self, name, text):
        path = self.directory / "bin" / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
        path.chmod(0o755)
        return path

    def test_installed_server_finds_its_maps(self):
        self.assert_serves_bundled_maps(self.install_build())

    def test_deb_contains_a_working_server_and_names_its_dependencies(self):
        run_command("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.directory)
        [deb] = self.directory.glob("*.deb")
        self.assertIn("libuv1", run_command("dpkg-deb", "--field", deb, "Depends"))
        run_command("dpkg-deb", "--extract", deb, self.directory / "root")
        prefix = self.directory / "root/usr"
        self.assert_serves_bundled_maps(prefix)
        self.assertTrue((prefix / "include/gridwalk/v1/gridwalk.proto").is_file())

    def test_dev_serve_skips_an_old_cc_and_recovers_from_a_rejected_one(self):
        checkout = self.directory / "checkout"
        ignored = shutil.ignore_patterns(".git", "build", "node_modules", "tests")
        shutil.copytree(SOURCE, checkout, ignore=ignored)
        old_compiler = self.write_script("cc", OLD_COMPILER.format(compiler=shutil.which("gcc")))
        self.write_script("cmake", CMAKE_WITHOUT_BUILD.format(cmake=shutil.which("cmake")))
        path = f"{old_compiler.parent}:{os.environ['PATH']}"

        def configure_with(compiler):
            return try_command(checkout / "dev", "serve", PATH=path, CC=str(compiler)).stdout

        self.assertIn("Gridwalk needs GCC", configure_with(old_compiler))
        self.assertIn("configured", configure_with(""))
        self.assertIn("Gridwalk needs GCC", configure_with(old_compiler))
        self.assertIn("configured", configure_with("gcc"))
