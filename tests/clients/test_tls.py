"""The gridwalk command, and so the C client, against servers that use TLS."""

import json
import subprocess
import tempfile
import unittest
from pathlib import Path

from cli_fixture import ROOM, run_gridwalk
from programs import BIN, ENVIRONMENT, ROOT, serve


class TlsTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        directory = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.trusted, cls.untrusted = directory / "trusted", directory / "untrusted"
        for output_directory in cls.trusted, cls.untrusted:
            script = ROOT / "docker/make-certificates.sh"
            subprocess.run([script, output_directory, "game.test"], check=True)
        cls.ca = ["--tls-ca", cls.trusted / "ca.pem"]
        cls.room = directory / "room.txt"
        cls.room.write_text(ROOM)
        cls.server_flags = [cls.room, "--tls-server-cert", cls.trusted / "server.pem"]
        cls.server_flags += ["--tls-server-key", cls.trusted / "server-key.pem"]
        cls.address = cls.enterClassContext(serve(BIN, *cls.server_flags)).address

    def assert_succeeds(self, address, *flags):
        process = run_gridwalk(address, *flags, "maps")
        self.assertEqual((process.returncode, process.stderr), (0, ""))

    def assert_fails(self, expected_message, address, *flags):
        process = run_gridwalk(address, *flags, "maps")
        self.assertEqual((process.returncode, process.stdout), (1, ""))
        self.assertRegex(process.stderr, expected_message)

    def test_address_or_server_name_is_verified(self):
        self.assert_succeeds(self.address, *self.ca)
        self.assert_succeeds(self.address.replace("127.0.0.1", "localhost"), *self.ca)
        self.assert_succeeds(self.address, *self.ca, "--tls-server-name", "game.test")
        self.assert_fails(
            "hostname mismatch", self.address, *self.ca, "--tls-server-name", "x.test"
        )
        self.assert_fails(
            "IP address mismatch", self.address, *self.ca, "--tls-server-name", "127.0.0.2"
        )

    def test_untrusted_certificate_is_rejected(self):
        for flags in ["--tls"], ["--tls-ca", self.untrusted / "ca.pem"]:
            self.assert_fails("handshake failed: .*certificate", self.address, *flags)

    def test_unreadable_file_is_named(self):
        missing = self.trusted / "missing.pem"
        self.assert_fails("CA file .*missing.pem: No such file", self.address, "--tls-ca", missing)
        flags = [
            "--tls-cert",
            self.trusted / "client.pem",
            "--tls-key",
            self.trusted / "ca-key.pem",
        ]
        self.assert_fails("key file .*ca-key.pem", self.address, *self.ca, *flags)

    def test_protocol_mismatch_mentions_tls(self):
        self.assert_fails("TLS", self.address)
        with serve(BIN, self.room) as server:
            self.assert_fails("TLS", server.address, *self.ca)

    def test_client_certificate_is_presented(self):
        def get_flags(directory):
            return [
                "--tls-cert",
                directory / "client.pem",
                "--tls-key",
                directory / "client-key.pem",
            ]

        with serve(BIN, *self.server_flags, "--tls-client-ca", self.trusted / "ca.pem") as server:
            self.assert_succeeds(server.address, *self.ca, *get_flags(self.trusted))
            self.assert_fails("^NO_SERVER", server.address, *self.ca)
            self.assert_fails("^NO_SERVER", server.address, *self.ca, *get_flags(self.untrusted))

    def test_environment_selects_tls(self):
        variables = {"GRIDWALK_SERVER": self.address, "GRIDWALK_TLS_CA": self.trusted / "ca.pem"}
        command = [BIN / "gridwalk", "health"]
        subprocess.run(command, env=ENVIRONMENT | variables, check=True, capture_output=True)

    def test_pipelined_batches_span_many_records(self):
        options = "mix=barrier,path batch=5000 pipeline=32 connections=2 duration=0.2"
        process = run_gridwalk(self.address, *self.ca, "--json", "load", *options.split())
        report = json.loads(process.stdout)
        self.assertEqual((report["status"], report["total"]["unanswered"]), ("OK", 0))
        self.assertGreaterEqual(report["total"]["requests"], 64)
