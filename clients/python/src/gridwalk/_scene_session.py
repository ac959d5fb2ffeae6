"""Keeps a scene running through broken connections, drains and crashes."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable, Coroutine, Sequence
from contextlib import suppress
from typing import Any

import gridwalk.v1.gridwalk_pb2 as pb

from ._call_queue import Call, CallQueue
from ._cluster import Cluster, try_servers
from ._errors import REQUEST_ERRORS, GridwalkError, SceneLostError, create_rejection, has_code
from ._fence import Fence
from ._recovery_log import JournalEntry, RecoveryLog, get_snapshot_parts, get_write_statuses
from ._retry import get_next_backoff_s
from ._scene import Scene
from ._scene_replica import SceneReplica
from ._server import Health, Server


class SceneSession:
    """Sends each call to the current replica until it gets a response.

    After a failed attempt, `_recover` runs ahead of the unanswered calls. It replaces the replica
    if that is lost or unreachable, and otherwise only waits for the backoff.
    """

    def __init__(self, cluster: Cluster, replica: SceneReplica, log: RecoveryLog) -> None:
        self.name = replica.name
        self.replica = replica
        self.scene = Scene(cluster.settings, self)
        self.end_error: Exception | None = None  # What every call raises from now on.
        self._cluster = cluster
        self._settings = cluster.settings
        self._log = log
        self._calls = CallQueue(self)
        self._last_epoch = replica.epoch  # Of any replica, even one whose creation failed.
        self._fence = self._create_fence()
        self._failure: Exception | None = None  # Of the last attempt, until a response comes.
        self._backoff_s = 0.0
        self._is_saving = self._is_leaving = False
        replica.server.sessions.add(self)

    async def claim_name(self) -> None:
        """Raises GridwalkError if a later client run has a scene of this name on any server."""
        await self._fence.send_and_wait()
        self._require_live()

    async def send(self, request: pb.Request, timeout_s: float) -> pb.Response:
        self._require_live()
        response: pb.Response = await self._calls.append(Call(request, timeout_s=timeout_s))
        return response

    async def get_grid(self) -> pb.Grid:
        return self._log.grid or await self._cluster.map_cache.fetch_grid(self.replica)

    async def move_to(self, address: str) -> None:
        server = self._cluster.get_server(address)
        await self._run_exclusively(lambda: self._migrate([server]))

    async def drop(self) -> None:
        async def drop_and_end() -> None:
            await self.replica.drop()
            self.end(RuntimeError(f"scene '{self.name}' was dropped"))

        with suppress(GridwalkError, SceneLostError, RuntimeError):  # `end` fails this call too.
            await self._run_exclusively(drop_and_end)

    def end(self, error: Exception) -> None:
        """Fails every call with `error`, and frees the name."""
        if not self.end_error:
            self.end_error = error
            self._calls.fail_all(error)
            self._log = RecoveryLog()
            self._cluster.scene_names.remove(self.name)
            self.replica.server.sessions.remove(self)
            self.replica.server.disconnect_if_drained()

    def maintain(self) -> None:
        """Runs at each heartbeat, and whenever a server's health changes."""
        self._fence.send()
        if self._failure:
            self._calls.expire_queued_reads(self._create_timeout_error())
        health = self.replica.server.health
        if health != Health.READY and self._cluster.has_ready_server:
            if health == Health.UNREACHABLE:
                self.probe()
            elif not self._is_leaving:
                self._is_leaving = True
                self._cluster.spawn(self._leave_draining_server())

    def probe(self) -> None:
        """Makes an idle scene find out whether its replica needs recovery."""
        if not (self.end_error or self._calls.queued or self._calls.in_flight):
            call = Call(pb.Request(describe_map=pb.Empty()), timeout_s=self._settings.timeout_s)
            self._calls.append(call).cancel()

    def send_call(self, call: Call) -> asyncio.Future[Any]:
        if call.operation:
            return self._cluster.spawn(call.operation())
        timeout_s = call.timeout_s if call.is_write else call.get_remaining_s(call.timeout_s)
        if timeout_s > 0 and not self.replica.is_lost:
            return self.replica.send(call.request, timeout_s)
        failed = asyncio.get_running_loop().create_future()
        failed.set_exception(ConnectionError(self._failure) if timeout_s > 0
                             else self._create_timeout_error())
        return failed

    def on_call_result(self, call: Call, result: Any) -> None:
        if has_code(result, pb.STATUS_STALE_EPOCH):
            self._abandon(result)
        elif _needs_retry(call, result):
            self._start_recovery(call, result)
        else:
            self._calls.remove(call)
            call.complete(result)
            if isinstance(result, pb.Response):
                self._failure, self._backoff_s = None, 0
                if call.is_write:
                    self._record_write(call, result)

    # Snapshots

    def _record_write(self, call: Call, response: pb.Response) -> None:
        self.replica.next_tick += call.request.HasField("tick")
        if not self._settings.failover:
            return
        elapsed_s = time.monotonic() - call.send_time
        self._log.append(JournalEntry(call.request, get_write_statuses(response)), elapsed_s)
        if self._log.is_snapshot_due and not self._is_saving:
            self._is_saving = True
            self._request_snapshot().add_done_callback(self._on_snapshot_done)

    def _request_snapshot(self) -> asyncio.Task[None]:
        """Sends the request at once, so that it precedes the next write on the connection."""
        async def store_snapshot() -> None:
            contents = (await response).contents
            if contents.info.epoch != replica.epoch:
                raise create_rejection(pb.STATUS_STALE_EPOCH,
                                       f"scene '{self.name}' now has epoch {contents.info.epoch}")
            log.set_snapshot(get_snapshot_parts(contents), write_count,
                             time.monotonic() - send_time)

        replica, log, write_count = self.replica, self._log, self._log.write_count
        send_time = time.monotonic()
        response = replica.send_bulk(pb.Request(read_scene=pb.ReadScene(rebuild=True)))
        return self._cluster.spawn(store_snapshot())

    def _on_snapshot_done(self, task: asyncio.Task[None]) -> None:
        self._is_saving = False
        if not task.cancelled() and task.exception():
            self._log.postpone_snapshot()

    # Failover

    def _start_recovery(self, call: Call, error: Exception) -> None:
        replica, was_dropped = self.replica, False
        if not replica.is_lost:
            self._failure = error
        if has_code(error, pb.STATUS_NO_SUCH_NAME, pb.STATUS_BAD_TICK_NUMBER):
            replica.is_lost = True
            was_dropped = (has_code(error, pb.STATUS_NO_SUCH_NAME)
                           and not replica.is_restarted_or_expired)
        elif (self._settings.failover and replica.server.health == Health.READY
              and not self._calls.is_repeatable):
            replica.is_lost = True
        if call.is_write and isinstance(error, TimeoutError):
            call.timeout_s *= 2  # The write may simply need longer.
        self._calls.requeue()
        self._calls.queued.appendleft(Call(operation=lambda: self._recover(was_dropped)))
        self._calls.queued[0].result.cancel()

    async def _recover(self, was_dropped: bool) -> None:
        replica = self.replica
        if was_dropped:  # By an operator, or by a later run's fence.
            await self._create_fence().send_and_wait()
        if was_dropped or (replica.is_lost and not self._settings.failover):
            return self._lose(str(self._failure))
        await asyncio.sleep(self._backoff_s)
        self._backoff_s = get_next_backoff_s(self._backoff_s)
        if not replica.is_lost and replica.server.health != Health.UNREACHABLE:
            return
        candidates = [server for server in self._cluster.servers
                      if replica.is_lost or server is not replica.server]
        try:
            if self._settings.failover and candidates:
                return await self._replace_replica(candidates)
        except REQUEST_ERRORS as error:
            if has_code(error, pb.STATUS_STALE_EPOCH):
                raise
            self._failure = error
        write = next((call for call in self._calls.queued if call.is_write), None)
        timeout_s = self._settings.recovery_timeout_s
        if write and write.get_remaining_s(timeout_s) <= 0:
            self._lose(f"no server took it within the recovery timeout of {timeout_s:g} s "
                       f"({self._failure})")

    async def _replace_replica(self, candidates: Sequence[Server]) -> None:
        async def create_replica(server: Server) -> SceneReplica:
            replica = SceneReplica(self._cluster, server, self.name, self.replica.definition)
            self._last_epoch = replica.epoch
            await replica.create(self._log)
            return replica

        self._require_live()
        replica = await try_servers(candidates, create_replica)
        if self.end_error:
            return await replica.drop()
        self.replica.server.sessions.remove(self)
        self.replica = replica
        replica.server.sessions.add(self)
        self._fence = self._create_fence()  # It also drops the previous replica.
        await self.claim_name()
        self._cluster.notify(lambda listener: listener.scene_moved(self.scene))

    def _create_fence(self) -> Fence:
        def on_stale(error: GridwalkError) -> None:
            if epoch == self._last_epoch:  # Otherwise the higher epoch may be our own.
                self._abandon(error)

        epoch = self._last_epoch
        return Fence(self._cluster, self.name, epoch, self.replica.server, on_stale)

    # Migration

    async def _leave_draining_server(self) -> None:
        others = [server for server in self._cluster.servers if server is not self.replica.server]
        try:
            await self._run_exclusively(lambda: self._migrate(others))
        except (*REQUEST_ERRORS, SceneLostError, RuntimeError) as error:
            cause = error
            if not self.end_error:
                self._cluster.notify(lambda listener: listener.move_failed(self.scene, cause))
        self._is_leaving = False

    async def _migrate(self, candidates: Sequence[Server]) -> None:
        if self.replica.server in candidates:
            return
        try:
            if not self.replica.is_lost:
                self._log.grid = await self.get_grid()
                await self._request_snapshot()
        except REQUEST_ERRORS as error:  # With failover, the log is complete without it.
            if has_code(error, pb.STATUS_STALE_EPOCH) or not self._settings.failover:
                raise
        await self._replace_replica(candidates)

    async def _run_exclusively(self, operation: Callable[[], Coroutine[Any, Any, None]]) -> None:
        self._require_live()
        await self._calls.append(Call(operation=operation))

    # Termination

    def _lose(self, reason: str) -> None:
        if not self.end_error:
            self._abandon(SceneLostError(f"scene '{self.name}' is lost: {reason}"))
            self._cluster.notify(lambda listener: listener.scene_lost(self.scene))

    def _abandon(self, error: Exception) -> None:
        self.end(error)
        self._cluster.spawn(self.replica.drop())

    def _require_live(self) -> None:
        if self.end_error:
            raise self.end_error.with_traceback(None)

    def _create_timeout_error(self) -> TimeoutError:
        return TimeoutError(f"scene '{self.name}' was not recovered in time ({self._failure})")


def _needs_retry(call: Call, result: Any) -> bool:
    """True if `result` reflects the connection or the replica, and not the request itself."""
    return not call.operation and (
        isinstance(result, ConnectionError) or (isinstance(result, TimeoutError) and call.is_write)
        or has_code(result, pb.STATUS_NO_SUCH_NAME, pb.STATUS_BAD_TICK_NUMBER,
                    pb.STATUS_UNAUTHENTICATED))
