"""The viewer's connection: failures, restarts, the token, TLS and other sites."""

import http.client
import http.server
import signal
import subprocess
import threading
import urllib.parse

from selenium.webdriver.common.keys import Keys

from programs import ROOT
from viewer.viewer_case import ViewerCase

TOKEN = "a-token-for-the-viewer"


class ProxyHandler(http.server.BaseHTTPRequestHandler):
    """Forwards to `server.upstream`, and answers with an HTML error page while that is down."""

    def forward_request(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        address = urllib.parse.urlsplit(self.server.upstream.url).netloc
        connection = http.client.HTTPConnection(address)
        try:
            connection.request(self.command, self.path, body, dict(self.headers))
            response = connection.getresponse()
            content = response.read()
        except (OSError, http.client.HTTPException):
            self.send_error(502)
            return
        finally:
            connection.close()
        self.send_response(response.status)
        self.send_header("Content-Type", response.getheader("Content-Type"))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = forward_request

    def log_message(self, *arguments):
        pass


class ConnectionTest(ViewerCase):
    def start_proxy(self):
        """Returns its URL, which outlasts a restart of the server."""
        proxy = self.enterContext(http.server.ThreadingHTTPServer(("127.0.0.1", 0), ProxyHandler))
        proxy.upstream = self.server
        threading.Thread(target=proxy.serve_forever).start()
        self.addCleanup(proxy.shutdown)
        return f"http://127.0.0.1:{proxy.server_port}/"

    def test_stopped_server_is_reported_and_picture_is_dimmed(self):
        self.start_server()
        self.open_sandbox(self.server.url)
        self.server.kill()
        self.wait_for_text("#problem", "The server cannot be reached. The picture is out of date.")
        self.assertIn("grayscale", self.find_element("canvas").value_of_css_property("filter"))

    def test_hung_server_is_reported_until_it_resumes(self):
        self.start_server()
        self.open_sandbox(self.server.url)
        self.server.send_signal(signal.SIGSTOP)
        self.wait_for_text("#problem", "The server has not answered for 5 seconds.")
        self.server.send_signal(signal.SIGCONT)
        self.wait_until(lambda: self.get_text("#problem") == "")
        self.drag_mouse((7.5, 3.5))
        self.wait_for_text("#transcript", "ARRIVED")

    def test_failing_proxy_and_restart_are_reported(self):
        self.start_server()
        self.open_sandbox(self.start_proxy())
        self.server.kill()
        self.wait_for_text("#problem", "A proxy answered in place of the server, with HTTP 502")
        self.server.start()
        self.wait_for_text("#notice", "The server has restarted, so the sandbox was reset.")
        self.wait_for_text("#inspector", "idle")
        self.assertEqual(self.get_text("#problem"), "")

    def test_live_scene_returns_after_restart(self):
        self.start_server()
        self.server.run_command("scene", "raid", "yard")
        self.browser.get(f"{self.start_proxy()}#show=raid")
        self.wait_for_text("#summary", "agents: 0")
        self.server.kill()
        self.server.start()
        self.wait_for_text("#notice", "The server has restarted. Its scenes are gone")
        self.server.run_command("scene", "raid", "yard")
        self.server.run_command("place", "raid", 1, 0, 0)
        self.wait_for_text("#summary", "agents: 1")
        self.assertEqual(self.get_text("#problem"), "")

    def test_tls_server_shows_nothing_until_token_is_right(self):
        subprocess.run([ROOT / "docker/make-certificates.sh", self.directory], check=True,
                       capture_output=True)
        self.start_server("--tls-server-cert", self.directory / "server.pem", "--tls-server-key",
                          self.directory / "server-key.pem", GRIDWALK_TOKEN=TOKEN)
        self.assertRegex(self.server.url, "^https://")
        self.browser.get(self.server.url)
        self.wait_for_text("#login", "TOKEN")
        self.find_element("#token").send_keys("wrong", Keys.ENTER)
        self.wait_for_text("#login", "rejected")
        self.assertEqual(self.find_element("#names").text, "")
        self.find_element("#token").send_keys(TOKEN, Keys.ENTER)
        self.wait_for_text("#inspector", "idle")
        self.drag_mouse((7.5, 3.5))
        self.wait_for_text("#transcript", "ARRIVED")

    def test_page_of_another_origin_cannot_send_commands(self):
        self.start_server()
        script = ("return fetch(arguments[0], { method: 'POST', mode: 'no-cors', "
                  "body: arguments[1] }).catch(() => {}).then(() => true)")
        self.browser.get(self.server.url)
        self.browser.execute_script(script, f"{self.server.url}command", "scene ours yard")
        # The proxy passes on no Content-Security-Policy, so its page may send the request.
        self.browser.get(self.start_proxy().replace("127.0.0.1", "localhost"))
        self.browser.execute_script(script, f"{self.server.url}command", "drop ours")
        self.assertIn("ours", self.get_scene_names())
