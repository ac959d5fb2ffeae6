"""Runs each kind of fenced block in a checkout, against a server."""

import os
import re
import socket
import subprocess
import sys
from pathlib import Path

# The boilerplate around a snippet.
JAVA_PROGRAM = """import gridwalk.*;
import gridwalk.v1.*;
import java.time.Duration;
class Snippet { public static void main(String[] arguments) { %s } }
"""
C_PROGRAM = """#include <gridwalk/client.h>
#include <gridwalk/gridwalk.h>
#include <stdio.h>
int main(void) { %s }
"""


class ExampleRunner:
    def __init__(self, checkout: Path) -> None:
        self.checkout = checkout
        self.server: subprocess.Popen[str] | None = None
        self.address = self.url = ""
        # This Python is first on PATH, without its directory, which may include an older compiler.
        interpreter = checkout / "interpreter"
        interpreter.mkdir()
        for name in "python3", "pip":
            (interpreter / name).symlink_to(Path(sys.executable).with_name(name))
        self.environment = {
            "PATH": f"{checkout}/build/release/bin:{interpreter}:" + os.environ["PATH"],
            "GRIDWALK_LISTEN": "127.0.0.1:0",
            "GRIDWALK_HTTP": "127.0.0.1:0",
            "HOME": os.environ.get("HOME", "/"), "npm_config_prefer_offline": "true",
            **{name: value for name, value in os.environ.items()
               if name.lower().startswith(("npm_", "node_")) or name.lower().endswith("_proxy")},
            # pip works offline and within the checkout. It reads its NO_BUILD_ISOLATION inverted.
            "PIP_NO_INDEX": "1", "PIP_NO_DEPS": "1", "PIP_NO_BUILD_ISOLATION": "0",
            "PIP_TARGET": f"{checkout}/python", "PYTHONPATH": f"{checkout}/python",
        }

    def start_server(self, command: str) -> None:
        """Replaces the server with the one that `command` starts, on free ports."""
        self.stop_server()
        self.server = subprocess.Popen(
            ["bash", "-c", "exec " + re.sub(r":747[01]\b", ":0", command)], cwd=self.checkout,
            env=self.environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        assert self.server.stdout
        log, matches = "", dict[str, str]()
        while len(matches) < 2:
            line = self.server.stdout.readline()
            assert line, f"{command} stopped:\n{log}"
            log += line
            matches = dict(re.findall(r"(?:listening|http) (address|url)=(\S+)", log))
        self.address, self.url = matches["address"], matches["url"]

    def stop_server(self) -> None:
        if self.server:
            with self.server:
                self.server.kill()

    def substitute_addresses(self, text: str) -> str:
        return text.replace("127.0.0.1:7470", self.address).replace("http://127.0.0.1:7471/",
                                                                    self.url)

    def run_shell(self, script: str, input_text: str = "") -> str:
        """Returns what the script prints. Every command in it must succeed."""
        process = subprocess.run(
            ["bash", "-e", "-o", "pipefail", "-c", self.substitute_addresses(script)],
            cwd=self.checkout, env=self.environment | {"GRIDWALK_SERVER": self.address},
            input=self.substitute_addresses(input_text), capture_output=True, text=True)
        assert process.returncode == 0, f"{script}\n{process.stdout}{process.stderr}"
        return process.stdout

    def run_python(self, source: str) -> str:
        return self.run_shell("python3 -", source)

    def run_js(self, source: str) -> str:
        """Runs in the project that the manual's `npm install` has created."""
        return self.run_shell("cd build/game && node --input-type=module -", source)

    def run_java(self, source: str) -> str:
        return self.run_shell("""cat >Snippet.java
            java -cp 'clients/java/target/*:/usr/share/java/protobuf.jar' Snippet.java
            """, JAVA_PROGRAM % source)

    def run_c(self, source: str) -> str:
        return self.run_shell("""cat >snippet.c
            cmake --install build/release --prefix installed >&2
            export PKG_CONFIG_PATH=$(dirname installed/lib*/pkgconfig/gridwalk.pc)
            gcc -Wall -Werror snippet.c -o snippet $(pkg-config --cflags --libs gridwalk-client)
            LD_LIBRARY_PATH=$PKG_CONFIG_PATH/.. ./snippet
            """, C_PROGRAM % source)

    def serve_manifest(self, text: str) -> None:
        (self.checkout / "maps/bundled/example.ini").write_text(text)
        self.start_server("gridwalk-server maps/bundled/example.ini")

    def encode_request(self, text: str) -> None:
        self.run_shell("protoc -I proto --encode=gridwalk.v1.Request gridwalk/v1/gridwalk.proto "
                       ">request.bin", text)

    def exchange_frames(self, request: bytes) -> bytes:
        """Returns all that the server sends in response to `request`."""
        host, port = self.address.split(":")
        with socket.create_connection((host, int(port))) as connection:
            connection.sendall(request)
            connection.shutdown(socket.SHUT_WR)
            with connection.makefile("rb") as responses:
                return responses.read()
