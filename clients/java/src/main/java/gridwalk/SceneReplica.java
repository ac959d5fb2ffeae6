package gridwalk;

import com.google.protobuf.ByteString;
import gridwalk.v1.CreateScene;
import gridwalk.v1.Empty;
import gridwalk.v1.Grid;
import gridwalk.v1.Request;
import gridwalk.v1.Response;
import gridwalk.v1.Status;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** A scene's copy on one server, with its connection, its epoch and its tick numbers. */
final class SceneReplica {
    /** A replay gives these if the agent was placed by a tool, outside the journal. */
    private static final Set<Status> TOLERATED_STATUSES =
        Set.of(Status.STATUS_NO_SUCH_AGENT, Status.STATUS_NO_SUCH_TARGET);

    final Server server;
    final String name;
    final long epoch;
    long nextTick = 1;
    /** Its idle time was restarted at or after this. */
    long renewalNanos = System.nanoTime();
    /** No further call may be sent to it. */
    boolean isLost;

    private final Cluster cluster;
    private final Connection connection;
    private CreateScene definition;
    private long bootId;

    SceneReplica(Cluster cluster, Server server, String name, CreateScene definition) {
        this.cluster = cluster;
        this.server = server;
        this.name = name;
        this.definition = definition;
        epoch = cluster.takeEpoch();
        connection = server.getNextConnection();
    }

    CreateScene getDefinition() {
        return definition;
    }

    /** True if a restart or the idle time explains its absence. Otherwise it was dropped. */
    boolean isRestartedOrExpired() {
        return connection.bootId != bootId
            || Durations.getElapsed(renewalNanos).toMillis() >= definition.getIdleMs();
    }

    /** Addresses {@code request} to this replica, and numbers a tick with {@link #nextTick}. */
    CompletableFuture<Response> send(Request request, Duration timeout) {
        Request.Builder addressed = request.toBuilder().setName(name).setEpoch(epoch);
        if (request.hasTick()) {
            addressed.getTickBuilder().setNumber(nextTick);
        }
        return connection.send(addressed.build(), timeout);
    }

    CompletableFuture<Response> sendBulk(Request request) {
        return send(request, cluster.settings.getBulkTimeout());
    }

    /** Creates the scene on the server, in the state that {@code log} records. */
    CompletableFuture<Void> create(RecoveryLog log) {
        return createEmpty(log.grid).thenCompose(response -> {
            definition =
                definition.toBuilder().setMapHash(response.getScene().getMapHash()).build();
            return replay(log.listEntries(server.maxFrameBytes)).exceptionallyCompose(error ->
                Loop.cause(error) instanceof GridwalkException
                    ? drop().thenCompose(dropped -> CompletableFuture.failedFuture(error))
                    : CompletableFuture.failedFuture(error));
        });
    }

    /** Never fails: an unreachable replica expires after its idle time. */
    CompletableFuture<Void> drop() {
        Request request = Request.newBuilder().setDropScene(Empty.getDefaultInstance()).build();
        return cluster.<Response>retry(cluster.settings.timeout(), timeout ->
                server.health == Server.Health.UNREACHABLE
                    ? CompletableFuture.completedFuture(null) : send(request, timeout))
            .handle((response, error) -> null);
    }

    private CompletableFuture<Response> createEmpty(Grid grid) {
        Request.Builder request =
            Request.newBuilder().setName(name).setEpoch(epoch).setCreateScene(definition);
        return cluster.sendWithMap(server, connection, request.build(), cluster.settings.timeout())
            .whenComplete((response, error) -> bootId = connection.bootId)
            .exceptionallyCompose(error -> {
                boolean lacksMap = GridwalkException.hasCode(error, Status.STATUS_NO_SUCH_NAME)
                    || GridwalkException.hasCode(error, Status.STATUS_HASH_MISMATCH);
                if (grid == null || !lacksMap) {
                    return CompletableFuture.failedFuture(error);
                }
                request.getCreateSceneBuilder().setGrid(grid);
                return server.mapConnection.send(request.build(), cluster.settings.getBulkTimeout())
                    .whenComplete((response, ignored) -> bootId = server.mapConnection.bootId);
            });
    }

    /** Pipelines the writes. That is safe, since a failure abandons the whole replica. */
    private CompletableFuture<Void> replay(List<RecoveryLog.Entry> entries) {
        List<CompletableFuture<Void>> checks = new ArrayList<>();
        List<Throwable> errors = new ArrayList<>();
        for (RecoveryLog.Entry entry : entries) {
            Request.Builder request = entry.request().toBuilder();
            if (request.hasTick()) {
                request.getTickBuilder().setQuiet(true);
            }
            checks.add(sendBulk(request.build())
                .thenAccept(response ->
                    checkStatuses(RecoveryLog.getWriteStatuses(response), entry.statuses()))
                .exceptionally(error -> {
                    errors.add(error);
                    return null;
                }));
            nextTick += request.hasTick() ? 1 : 0;
        }
        return CompletableFuture.allOf(checks.toArray(CompletableFuture<?>[]::new))
            .thenCompose(done -> errors.isEmpty() ? CompletableFuture.completedFuture(null)
                                                  : CompletableFuture.failedFuture(errors.get(0)));
    }

    /** Rejects a replica on which an order newly fails, as it does under a lower limit. */
    private void checkStatuses(ByteString statuses, ByteString expectedStatuses) {
        if (statuses.equals(expectedStatuses)) {
            return;
        }
        for (int i = 0; i < statuses.size(); i++) {
            Status status = Columns.status(statuses, i);
            if (Columns.isError(status) && status != Columns.status(expectedStatuses, i)
                && !TOLERATED_STATUSES.contains(status)) {
                throw new GridwalkException(
                    status, server.address + " cannot restore scene '" + name + "'");
            }
        }
    }
}
