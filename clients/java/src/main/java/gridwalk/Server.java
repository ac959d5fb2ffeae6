package gridwalk;

import gridwalk.v1.KeepAlive;
import gridwalk.v1.NamedValue;
import gridwalk.v1.Request;
import gridwalk.v1.Response;
import gridwalk.v1.Status;
import gridwalk.v1.Statuses;
import gridwalk.v1.Welcome;
import java.time.Duration;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

/** The client's view of one server: its health, its connections and its scenes. */
final class Server {
    /** In order of preference. A server is assumed ready until it shows otherwise. */
    enum Health { READY, DRAINING, UNREACHABLE }

    final String address;
    final Endpoint endpoint;
    final Set<SceneSession> sessions = new LinkedHashSet<>();
    /** For heartbeats and fences, which must not wait behind a query. */
    final Connection controlConnection;
    /** For map loads, which would delay the ticks behind them. */
    final Connection mapConnection;
    Health health = Health.READY;
    /** Replicas that are being created here. */
    int pendingSceneCount;
    long maxFrameBytes = Long.MAX_VALUE;

    private final Cluster cluster;
    private final List<Connection> connections;
    private final List<Connection> dataConnections;
    private final Map<Request, CompletableFuture<Response>> mapLoads = new IdentityHashMap<>();
    private int connectionIndex;
    private boolean isHeartbeatPending;
    private long responseCount;
    private Long bootId;
    /** The process {@link #bootId} was running at or after this time. */
    private long lastAliveNanos = System.nanoTime();

    Server(Cluster cluster, String address) {
        this.cluster = cluster;
        this.address = address;
        endpoint = new Endpoint(address);
        connections = Stream.generate(() -> new Connection(cluster.loop, cluster.settings, this))
            .limit(2L + cluster.settings.connections()).toList();
        controlConnection = connections.get(0);
        mapConnection = connections.get(1);
        dataConnections = connections.subList(2, connections.size());
    }

    int getSceneCount() {
        return sessions.size() + pendingSceneCount;
    }

    Connection getNextConnection() {
        connectionIndex = (connectionIndex + 1) % dataConnections.size();
        return dataConnections.get(connectionIndex);
    }

    /** Concurrent callers with the same {@code request} object share one load. */
    CompletableFuture<Response> loadMap(Request request) {
        CompletableFuture<Response> response = mapLoads.get(request);
        if (response == null) {
            response = mapConnection.send(request, cluster.settings.getBulkTimeout())
                .whenComplete((result, error) -> mapLoads.remove(request));
            mapLoads.put(request, response);
        }
        return response;
    }

    void onHandshake(Connection connection, Response response) {
        Welcome welcome = response.getWelcome();
        maxFrameBytes = welcome.getLimitsList().stream()
            .filter(limit -> limit.getName().equals("max_frame_bytes"))
            .mapToLong(NamedValue::getValue).findAny().orElse(Long.MAX_VALUE);
        if (connection == controlConnection) {
            detectRestart(welcome);
        } else if (!Objects.equals(bootId, welcome.getBootId())) {
            startHeartbeat();
        }
        updateHealth(response);
    }

    void updateHealth(Response response) {
        responseCount++;
        Health newHealth = response.getDraining() ? Health.DRAINING : Health.READY;
        if (health != newHealth) {
            health = newHealth;
            cluster.loop.execute(cluster::maintainSessions);
        }
    }

    void markUnreachable() {
        health = Health.UNREACHABLE;
    }

    /** A draining server exits when its last client has disconnected. */
    void disconnectIfDrained() {
        if (health == Health.DRAINING && getSceneCount() == 0) {
            connections.forEach(Connection::disconnectIfIdle);
        }
    }

    /** Renews the scenes. With none, the response still shows the server's health. */
    void startHeartbeat() {
        if (isHeartbeatPending) {
            return;
        }
        isHeartbeatPending = true;
        Map<SceneSession, SceneReplica> replicas = new LinkedHashMap<>();
        sessions.forEach(session -> replicas.put(session, session.getReplica()));
        var keepAlive = KeepAlive.newBuilder();
        sessions.forEach(session -> keepAlive.addScenes(session.name));
        long sendNanos = System.nanoTime();
        long initialResponseCount = responseCount;
        controlConnection
            .send(Request.newBuilder().setKeepAlive(keepAlive).build(), cluster.settings.timeout())
            .whenComplete((response, error) -> {
                isHeartbeatPending = false;
                if (error == null) {
                    onHeartbeat(replicas, response.getStatuses(), sendNanos);
                } else if (error instanceof TimeoutException
                           && responseCount == initialResponseCount) {
                    markUnreachable(); // A host that vanishes closes no socket.
                    connections.forEach(each -> each.disconnect(error.getMessage(), error));
                }
            });
    }

    private void onHeartbeat(Map<SceneSession, SceneReplica> replicas, Statuses statuses,
                             long sendNanos) {
        lastAliveNanos = sendNanos;
        int index = 0;
        for (Map.Entry<SceneSession, SceneReplica> entry : replicas.entrySet()) {
            if (Columns.status(statuses.getStatuses(), index++) == Status.STATUS_OK) {
                entry.getValue().renewalNanos = sendNanos;
            } else {
                entry.getKey().probe();
            }
        }
    }

    /** A process that ran at the same time as the last one is its peer behind a load balancer. */
    private void detectRestart(Welcome welcome) {
        boolean startedLater =
            Duration.ofMillis(welcome.getUptimeMs()).compareTo(Durations.getElapsed(lastAliveNanos))
            < 0;
        if (bootId != null && bootId != welcome.getBootId() && startedLater) {
            cluster.notifyListener(listener -> listener.serverRestarted(address));
        }
        bootId = welcome.getBootId();
    }
}
