"""The Python and Node.js packages install from their archives, and run a query."""

import shutil
import sys

from package.support import SOURCE, PackageTest, run_command
from programs import BIN, serve

PYTHON_PROGRAM = """
import asyncio, sys
from gridwalk import Client, pb

async def main():
    async with Client(sys.argv[1]) as client:
        paths = await client.map("town").find_paths([5, 60, 63, 5])
        print(pb.Status.Name(paths.statuses[0]))

asyncio.run(main())
"""

TYPESCRIPT_PROGRAM = """
import { Client, Status } from "gridwalk-client";

using client = new Client(process.argv.slice(2));
const statuses: Uint8Array = (await client.getMap("town").findPaths([5, 60, 63, 5])).statuses;
console.log(Status[statuses[0]]);
"""


class Clients(PackageTest):
    def copy_client(self, language):
        """Copies the sources that a fresh clone has, so that no earlier build output is packed."""
        checkout = self.directory / "checkout"
        ignored = shutil.ignore_patterns("node_modules", "dist", "generated", "build", "*.egg-info")
        shutil.copytree(SOURCE / "proto", checkout / "proto")
        return shutil.copytree(SOURCE / "clients" / language, checkout / "clients" / language,
                               ignore=ignored)

    def test_python_sdist_installs_without_the_checkout_or_protoc(self):
        run_command(sys.executable, "-m", "build", "--sdist", "--no-isolation", "--outdir",
                    self.directory, self.copy_client("python"))
        shutil.rmtree(self.directory / "checkout")
        [archive] = self.directory.glob("*.tar.gz")
        target = self.directory / "site-packages"
        run_command(sys.executable, "-m", "pip", "install", "--no-index", "--no-deps",
                    "--no-build-isolation", "--target", target, archive, PATH=str(self.directory))
        with serve(BIN) as server:
            output = run_command(sys.executable, "-c", PYTHON_PROGRAM, server.address,
                                 cwd=self.directory, PYTHONPATH=str(target))
        self.assertEqual(output, "STATUS_FOUND\n")

    def test_node_package_installs_from_npm_pack_with_its_types(self):
        client, game = self.copy_client("node"), self.directory / "game"
        run_command("npm", "ci", "--prefer-offline", "--no-audit", cwd=client)
        run_command("npm", "pack", "--pack-destination", self.directory, cwd=client)
        [archive] = self.directory.glob("*.tgz")
        game.mkdir()
        (game / "package.json").write_text('{"type": "module"}')
        (game / "main.ts").write_text(TYPESCRIPT_PROGRAM)
        run_command("npm", "install", "--prefer-offline", "--no-audit", archive, cwd=game)
        run_command(client / "node_modules/.bin/tsc", "--noEmit", "--strict", "--module",
                    "nodenext", "--target", "esnext", "--types", "node", "--typeRoots",
                    client / "node_modules/@types", "main.ts", cwd=game)
        shutil.rmtree(self.directory / "checkout")
        with serve(BIN) as server:
            self.assertEqual(run_command("node", "main.ts", server.address, cwd=game), "FOUND\n")
