package gridwalk;

import com.google.protobuf.ByteString;
import gridwalk.v1.Empty;
import gridwalk.v1.Grid;
import gridwalk.v1.ReadScene;
import gridwalk.v1.Request;
import gridwalk.v1.Response;
import gridwalk.v1.SceneContents;
import gridwalk.v1.Status;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;

/**
 * Keeps a scene running through broken connections, drains and crashes.
 *
 * <p>It sends each call to the current replica until it gets a response. After a failed attempt,
 * {@link #recover} runs ahead of the unanswered calls. That replaces the replica if it is lost or
 * unreachable, and otherwise only waits for the backoff.
 */
final class SceneSession implements CallQueue.Handler {
    static final Request SNAPSHOT_REQUEST =
        Request.newBuilder().setReadScene(ReadScene.newBuilder().setRebuild(true)).build();

    final String name;
    final Scene scene;

    private final Cluster cluster;
    private final Settings settings;
    private final CallQueue calls;
    private RecoveryLog log;
    private volatile SceneReplica replica;
    /** What every call fails with from now on, or null. */
    private volatile RuntimeException endError;
    /** Of any replica, even one whose creation failed. */
    private long lastEpoch;
    private Fence fence;
    /** Of the last attempt, until a response comes. */
    private Throwable failure;
    private Duration backoff = Duration.ZERO;
    private boolean isSaving;
    private boolean isLeaving;

    SceneSession(Cluster cluster, SceneReplica replica, RecoveryLog log) {
        this.cluster = cluster;
        this.replica = replica;
        this.log = log;
        name = replica.name;
        settings = cluster.settings;
        scene = new Scene(cluster, this);
        calls = new CallQueue(cluster.loop, this);
        lastEpoch = replica.epoch;
        fence = createFence();
        replica.server.sessions.add(this);
    }

    SceneReplica getReplica() {
        return replica;
    }

    boolean isLost() {
        return endError instanceof SceneLostException;
    }

    /** Fails if a later client run has a scene of this name on any server. */
    CompletableFuture<Void> claimName() {
        return fence.sendAndWait().thenRun(() -> {
            if (endError != null) {
                throw endError;
            }
        });
    }

    CompletableFuture<Response> send(Call call) {
        return endError == null ? calls.append(call) : CompletableFuture.failedFuture(endError);
    }

    CompletableFuture<Grid> getGrid() {
        return log.grid != null ? CompletableFuture.completedFuture(log.grid)
                                : cluster.mapCache.fetchGrid(replica);
    }

    CompletableFuture<Void> moveTo(List<Server> candidates) {
        return send(new Call(() -> migrate(candidates))).thenApply(response -> null);
    }

    CompletableFuture<Void> drop() {
        var dropped = new IllegalStateException("scene '" + name + "' was dropped");
        return send(new Call(() -> replica.drop().thenRun(() -> end(dropped))))
            .handle((response, error) -> null); // Ending the scene fails this call too.
    }

    /** Runs at each heartbeat, and whenever a server's health changes. */
    void maintain() {
        fence.send();
        if (failure != null) {
            calls.expireQueuedReads(createTimeoutError());
        }
        Server.Health health = replica.server.health;
        if (health != Server.Health.READY && cluster.hasReadyServer()) {
            if (health == Server.Health.UNREACHABLE) {
                probe();
            } else if (!isLeaving) {
                leaveDrainingServer();
            }
        }
    }

    /** Makes an idle scene find out whether its replica needs recovery. */
    void probe() {
        if (calls.queued.isEmpty() && calls.inFlight.isEmpty()) {
            send(new Call(Request.newBuilder().setDescribeMap(Empty.getDefaultInstance()).build(),
                          settings.timeout()));
        }
    }

    @Override
    public CompletableFuture<Response> sendCall(Call call) {
        if (call.operation != null) {
            return CompletableFuture.supplyAsync(call.operation, cluster.loop)
                .thenCompose(started -> started).thenApply(done -> null);
        }
        Duration timeout = call.isWrite() ? call.timeout : call.getRemaining(call.timeout);
        if (!Durations.isPositive(timeout)) {
            return CompletableFuture.failedFuture(createTimeoutError());
        }
        return replica.isLost ? CompletableFuture.failedFuture(new IOException(failure))
                              : replica.send(call.request, timeout);
    }

    @Override
    public void onCallResult(Call call, Response response, Throwable error) {
        if (isStale(error)) {
            abandon((GridwalkException) error);
        } else if (needsRetry(call, error)) {
            startRecovery(call, error);
        } else {
            calls.remove(call);
            if (response != null) {
                failure = null;
                backoff = Duration.ZERO;
                if (call.isWrite()) {
                    recordWrite(call, response);
                }
            }
            Loop.settle(call.result, response, error);
        }
    }

    private static boolean isStale(Throwable error) {
        return GridwalkException.hasCode(error, Status.STATUS_STALE_EPOCH);
    }

    /** True if {@code error} reflects the connection or the replica, and not the request itself. */
    private static boolean needsRetry(Call call, Throwable error) {
        return call.operation == null
            && (error instanceof IOException || error instanceof TimeoutException && call.isWrite()
                || GridwalkException.hasCode(error, Status.STATUS_NO_SUCH_NAME)
                || GridwalkException.hasCode(error, Status.STATUS_BAD_TICK_NUMBER)
                || GridwalkException.hasCode(error, Status.STATUS_UNAUTHENTICATED));
    }

    // Snapshots

    private void recordWrite(Call call, Response response) {
        replica.nextTick += call.request.hasTick() ? 1 : 0;
        if (!settings.failover()) {
            return;
        }
        log.append(call.request, response, System.nanoTime() - call.sendNanos);
        if (log.isSnapshotDue() && !isSaving) {
            isSaving = true;
            takeSnapshot().whenComplete((done, error) -> {
                isSaving = false;
                if (error != null) {
                    log.postponeSnapshot();
                }
            });
        }
    }

    /** Sends the request at once, so that it precedes the next write on the connection. */
    private CompletableFuture<Void> takeSnapshot() {
        RecoveryLog target = log;
        long epoch = replica.epoch;
        long writeCount = log.writeCount;
        long sendNanos = System.nanoTime();
        return replica.sendBulk(SNAPSHOT_REQUEST).thenAccept(response -> {
            SceneContents contents = response.getContents();
            if (contents.getInfo().getEpoch() != epoch) {
                throw new GridwalkException(Status.STATUS_STALE_EPOCH,
                    "scene '" + name + "' now has epoch " + contents.getInfo().getEpoch());
            }
            target.setSnapshot(RecoveryLog.joinSnapshot(contents), writeCount,
                               System.nanoTime() - sendNanos);
        });
    }

    // Failover

    private void startRecovery(Call call, Throwable error) {
        if (!replica.isLost) {
            failure = error;
        }
        boolean isAbsent = GridwalkException.hasCode(error, Status.STATUS_NO_SUCH_NAME);
        boolean wasDropped = isAbsent && !replica.isRestartedOrExpired();
        boolean needsNewEpoch = settings.failover() && replica.server.health == Server.Health.READY
            && !calls.isRepeatable();
        replica.isLost |= isAbsent || needsNewEpoch
            || GridwalkException.hasCode(error, Status.STATUS_BAD_TICK_NUMBER);
        if (call.isWrite() && error instanceof TimeoutException) {
            call.timeout = call.timeout.multipliedBy(2); // The write may simply need longer.
        }
        calls.requeue();
        calls.queued.addFirst(new Call(() -> recover(wasDropped)));
    }

    private CompletableFuture<Void> recover(boolean wasDropped) {
        if (wasDropped) { // By an operator, or by a later run's fence.
            return createFence().sendAndWait().thenRun(() -> lose(failure.getMessage()));
        }
        if (replica.isLost && !settings.failover()) {
            lose(failure.getMessage());
            return CompletableFuture.completedFuture(null);
        }
        Duration delay = backoff;
        backoff = Durations.getNextBackoff(backoff);
        return cluster.sleep(delay).thenCompose(elapsed ->
            replica.isLost || replica.server.health == Server.Health.UNREACHABLE
                ? failOver() : CompletableFuture.completedFuture(null));
    }

    private CompletableFuture<Void> failOver() {
        List<Server> candidates = cluster.listServersExcept(replica.isLost ? null : replica.server);
        CompletableFuture<Void> attempt = settings.failover() && !candidates.isEmpty()
            ? replaceReplica(candidates) : CompletableFuture.failedFuture(failure);
        return attempt.exceptionallyCompose(error -> {
            if (isStale(error)) {
                return CompletableFuture.failedFuture(error);
            }
            failure = Loop.cause(error);
            Duration timeout = settings.recoveryTimeout();
            if (calls.queued.stream().filter(Call::isWrite).limit(1)
                    .anyMatch(write -> !Durations.isPositive(write.getRemaining(timeout)))) {
                lose("no server took it within the recovery timeout of " + timeout.toMillis()
                     + " ms (" + failure.getMessage() + ")");
            }
            return CompletableFuture.completedFuture(null);
        });
    }

    private CompletableFuture<Void> replaceReplica(List<Server> candidates) {
        if (endError != null) {
            return CompletableFuture.completedFuture(null);
        }
        return cluster.tryServers(candidates, server -> {
            var created = new SceneReplica(cluster, server, name, replica.getDefinition());
            lastEpoch = created.epoch;
            return created.create(log).thenApply(done -> created);
        }).thenCompose(created -> endError == null ? adoptReplica(created) : created.drop());
    }

    private CompletableFuture<Void> adoptReplica(SceneReplica created) {
        replica.server.sessions.remove(this);
        replica = created;
        replica.server.sessions.add(this);
        fence = createFence(); // It also drops the previous replica.
        return claimName()
            .thenRun(() -> cluster.notifyListener(listener -> listener.sceneMoved(scene)));
    }

    private Fence createFence() {
        long epoch = lastEpoch;
        return new Fence(cluster, name, epoch, replica.server, error -> {
            if (epoch == lastEpoch) { // Otherwise the higher epoch may be our own.
                abandon(error);
            }
        });
    }

    // Migration

    private void leaveDrainingServer() {
        isLeaving = true;
        moveTo(cluster.listServersExcept(replica.server)).whenComplete((done, error) -> {
            isLeaving = false;
            if (error != null && endError == null) {
                cluster.notifyListener(listener -> listener.moveFailed(scene, Loop.cause(error)));
            }
        });
    }

    private CompletableFuture<Void> migrate(List<Server> candidates) {
        if (candidates.contains(replica.server)) {
            return CompletableFuture.completedFuture(null);
        }
        if (replica.isLost) {
            return replaceReplica(candidates);
        }
        return getGrid()
            .thenCompose(grid -> {
                log.grid = grid;
                return takeSnapshot();
            })
            // With failover, the log is complete without a new snapshot.
            .exceptionallyCompose(error -> isStale(error) || !settings.failover()
                ? CompletableFuture.failedFuture(error) : CompletableFuture.completedFuture(null))
            .thenCompose(saved -> replaceReplica(candidates));
    }

    // Termination

    private void lose(String reason) {
        if (endError == null) {
            abandon(new SceneLostException(name, reason));
            cluster.notifyListener(listener -> listener.sceneLost(scene));
        }
    }

    private void abandon(RuntimeException error) {
        end(error);
        replica.drop();
    }

    /** Frees the name, and fails every call with {@code error}. */
    private void end(RuntimeException error) {
        if (endError == null) {
            endError = error;
            log = new RecoveryLog(null, ByteString.EMPTY);
            cluster.sceneNames.remove(name);
            replica.server.sessions.remove(this);
            replica.server.disconnectIfDrained();
            calls.failAll(error);
        }
    }

    private TimeoutException createTimeoutError() {
        return new TimeoutException(
            "scene '" + name + "' was not recovered in time (" + failure + ")");
    }
}
