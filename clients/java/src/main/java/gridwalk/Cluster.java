package gridwalk;

import gridwalk.v1.Request;
import gridwalk.v1.Response;
import gridwalk.v1.Status;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;

/** A client's servers, and the choice among them. Only the event loop uses it. */
final class Cluster {
    private static final Comparator<Server> BY_HEALTH =
        Comparator.comparing(server -> server.health);
    /** A rejection is the most informative error, unless another server may accept a retry. */
    private static final Comparator<Throwable> BY_RELEVANCE = Comparator
        .comparing((Throwable error) -> GridwalkException.hasCode(error, Status.STATUS_DRAINING))
        .thenComparing(error -> !(error instanceof GridwalkException));

    final Settings settings;
    final Loop loop;
    final List<Server> servers = new ArrayList<>();
    /** Of the scenes that are live or being created. */
    final Set<String> sceneNames = new HashSet<>();
    /** The request of each {@link Client#loadMap}. */
    final Map<String, Request> mapLoads = new HashMap<>();
    final MapCache mapCache = new MapCache();

    /**
     * Each replica takes the next epoch, and so supersedes the earlier ones. Epochs count from the
     * start time in microseconds, to stay below those of a client that starts later.
     */
    private long lastEpoch = ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());

    Cluster(Settings settings) {
        this.settings = settings;
        loop = new Loop(settings.executor());
        settings.addresses().forEach(address -> servers.add(new Server(this, address)));
    }

    long takeEpoch() {
        return ++lastEpoch;
    }

    /** Repeats until the event loop is closed. */
    void runHeartbeats() {
        loop.after(settings.heartbeat(), this::runHeartbeats);
        servers.forEach(Server::startHeartbeat);
        maintainSessions();
    }

    void maintainSessions() {
        servers.stream().flatMap(server -> server.sessions.stream()).toList()
            .forEach(SceneSession::maintain);
    }

    boolean hasReadyServer() {
        return servers.stream().anyMatch(server -> server.health == Server.Health.READY);
    }

    void notifyListener(Consumer<Listener> callback) {
        loop.tell(() -> callback.accept(settings.listener()));
    }

    Server getServer(String address) {
        return servers.stream().filter(server -> server.address.equals(address)).findAny()
            .orElseThrow(() -> new IllegalArgumentException(
                "address must be one of " + settings.addresses() + ", got '" + address + "'"));
    }

    List<Server> listServersExcept(Server excluded) {
        return servers.stream().filter(server -> server != excluded).toList();
    }

    /** Uses the healthiest servers in round-robin order. */
    CompletableFuture<Response> queryMap(Request request, Duration timeout) {
        return retry(timeout, remaining -> {
            Collections.rotate(servers, 1);
            Server server = Collections.min(servers, BY_HEALTH);
            return sendWithMap(server, server.getNextConnection(), request, remaining);
        });
    }

    /** Calls {@code send} with every server and a timeout, and returns one of the responses. */
    CompletableFuture<Response> broadcast(
        BiFunction<Server, Duration, CompletableFuture<Response>> send) {
        return servers.stream()
            .map(server -> retry(settings.timeout(), remaining -> send.apply(server, remaining)))
            .reduce((first, next) -> first.thenCombine(next, (response, other) -> response))
            .orElseThrow();
    }

    /** Sends {@code request}. If it needs a missing map of {@link #mapLoads}, loads that. */
    CompletableFuture<Response> sendWithMap(Server server, Connection connection, Request request,
                                            Duration timeout) {
        return connection.send(request, timeout).exceptionallyCompose(error -> {
            Request load = mapLoads.get(
                request.hasCreateScene() ? request.getCreateScene().getMap() : request.getName());
            if (load == null || !GridwalkException.hasCode(error, Status.STATUS_NO_SUCH_NAME)) {
                return CompletableFuture.failedFuture(error);
            }
            // The boot ids differ behind a load balancer.
            return server.loadMap(load)
                .thenCompose(loaded -> connection.bootId == server.mapConnection.bootId
                    ? CompletableFuture.completedFuture(loaded)
                    : connection.send(load, settings.getBulkTimeout()))
                .thenCompose(loaded -> connection.send(request, timeout));
        });
    }

    /** Tries the ready {@code candidates}, or all if none is ready, by rising scene count. */
    <T> CompletableFuture<T> tryServers(List<Server> candidates,
                                        Function<Server, CompletableFuture<T>> attempt) {
        List<Server> ready =
            candidates.stream().filter(server -> server.health == Server.Health.READY).toList();
        Iterator<Server> sequence = (ready.isEmpty() ? candidates : ready).stream()
            .sorted(BY_HEALTH.thenComparing(Server::getSceneCount)).toList().iterator();
        return tryNextServer(sequence, attempt, new ArrayList<>());
    }

    /** Calls {@code attempt} with the remaining time, and again after each IOException. */
    <T> CompletableFuture<T> retry(Duration timeout,
                                   Function<Duration, CompletableFuture<T>> attempt) {
        return new Retry<>(loop, timeout, attempt).start();
    }

    CompletableFuture<Void> sleep(Duration duration) {
        var elapsed = new CompletableFuture<Void>();
        loop.after(duration, () -> elapsed.complete(null));
        return elapsed;
    }

    private <T> CompletableFuture<T> tryNextServer(Iterator<Server> sequence,
                                                   Function<Server, CompletableFuture<T>> attempt,
                                                   List<Throwable> errors) {
        if (!sequence.hasNext()) {
            return CompletableFuture.failedFuture(Collections.min(errors, BY_RELEVANCE));
        }
        Server server = sequence.next();
        server.pendingSceneCount++;
        return attempt.apply(server)
            .whenComplete((value, error) -> server.pendingSceneCount--)
            .exceptionallyCompose(error -> {
                errors.add(Loop.cause(error));
                return GridwalkException.hasCode(error, Status.STATUS_STALE_EPOCH)
                    ? CompletableFuture.failedFuture(error)
                    : tryNextServer(sequence, attempt, errors);
            });
    }
}
