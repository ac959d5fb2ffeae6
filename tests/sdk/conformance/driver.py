"""The harness's end of a driver process."""

import asyncio
import json
import signal
from collections import defaultdict
from contextlib import asynccontextmanager
from itertools import count

MAX_LINE_BYTES = 1 << 26
EXIT_TIMEOUT_S = 30


class ClientError(Exception):
    def __init__(self, reply):
        super().__init__(f"{reply['error']}: {reply['message']}")
        self.kind, self.message = reply["error"], reply["message"]


class Driver:
    def __init__(self, process):
        self.events = defaultdict(list)  # For each client: (event, subject).
        self._process = process
        self._command_ids = count()
        self._replies = {}

    def send_command(self, client, op, **arguments):
        """Writes the command before it returns. The future fails with ClientError."""
        command_id = next(self._command_ids)
        command = {"id": command_id, "client": client, "op": op}
        command |= {key: value for key, value in arguments.items() if value is not None}
        self._process.stdin.write(json.dumps(command).encode() + b"\n")
        self._replies[command_id] = asyncio.get_running_loop().create_future()
        return self._replies[command_id]

    async def pause(self, duration_s):
        self._process.send_signal(signal.SIGSTOP)
        try:
            await asyncio.sleep(duration_s)
        finally:
            self._process.send_signal(signal.SIGCONT)

    async def read_replies(self):
        async for line in self._process.stdout:
            reply = json.loads(line)
            if "event" in reply:
                self.events[reply["client"]].append((reply["event"], reply["subject"]))
            elif not (future := self._replies.pop(reply["id"])).cancelled():
                if "error" in reply:
                    future.set_exception(ClientError(reply))
                else:
                    future.set_result(reply)
        for future in self._replies.values():
            if not future.cancelled():
                future.set_exception(EOFError("the driver exited"))


@asynccontextmanager
async def start_driver(command):
    process = await asyncio.create_subprocess_exec(
        *command, stdin=asyncio.subprocess.PIPE, stdout=asyncio.subprocess.PIPE,
        limit=MAX_LINE_BYTES)
    driver = Driver(process)
    reading = asyncio.create_task(driver.read_replies())
    try:
        yield driver
        process.stdin.close()
        await asyncio.wait_for(reading, EXIT_TIMEOUT_S)
        exit_status = await asyncio.wait_for(process.wait(), EXIT_TIMEOUT_S)
        assert exit_status == 0, f"the driver exited with status {exit_status}"
    finally:
        if process.returncode is None:
            process.kill()
