package gridwalk;

import gridwalk.v1.CreateScene;
import gridwalk.v1.Empty;
import gridwalk.v1.LoadMap;
import gridwalk.v1.MapInfo;
import gridwalk.v1.Request;
import gridwalk.v1.Response;
import gridwalk.v1.SavedScene;
import gridwalk.v1.Status;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import javax.net.ssl.SSLContext;

/**
 * A client of one or more servers that hold the same maps. Any thread may use it, and no method
 * blocks. It connects by itself, and again after a break.
 *
 * <p>A future fails with {@link GridwalkException} if the request was refused, with {@link
 * java.util.concurrent.TimeoutException} if it was not answered, and with {@link
 * java.io.IOException} if no server could be reached.
 */
public final class Client implements AutoCloseable {
    private final Cluster cluster;

    private Client(Settings settings) {
        cluster = new Cluster(settings);
        cluster.loop.execute(cluster::runHeartbeats);
    }

    /** Each address is HOST or HOST:PORT. The default port is 7470. */
    public static Builder builder(String... addresses) {
        return new Builder(List.of(addresses));
    }

    /** Queries of a map, which go to the servers by turns. */
    public Queries map(String name) {
        return new Queries(
            cluster,
            (query, timeout) -> cluster.queryMap(query.toBuilder().setName(name).build(), timeout),
            cluster.settings.getDefaultDeadlineMs());
    }

    /**
     * Creates a scene on the server that has the fewest of this client's, among those that are
     * neither draining nor dead. It replaces an earlier run's scene of this name on any server.
     */
    public CompletableFuture<Scene> createScene(String name, String map) {
        return createScene(name, map, null);
    }

    /** As above, on the server named. */
    public CompletableFuture<Scene> createScene(String name, String map, String address) {
        CreateScene.Builder definition = CreateScene.newBuilder().setMap(map);
        return create(name, SavedScene.newBuilder().setCreate(definition).build(), address);
    }

    /** Creates a scene from the result of {@link Scene#save}. The servers need not have its map. */
    public CompletableFuture<Scene> restoreScene(String name, SavedScene saved) {
        return restoreScene(name, saved, null);
    }

    /** As above, on the server named. */
    public CompletableFuture<Scene> restoreScene(String name, SavedScene saved, String address) {
        if (saved.getSnapshot().isEmpty()) {
            return CompletableFuture.failedFuture(
                new GridwalkException(Status.STATUS_BAD_SNAPSHOT, "saved.snapshot is empty"));
        }
        return create(name, saved, address);
    }

    /** Loads a map into every server, and keeps it for those that restart. */
    public CompletableFuture<MapInfo> loadMap(String name, LoadMap map) {
        Request load = Request.newBuilder().setName(name).setLoadMap(map).build();
        return cluster.loop.submit(() -> cluster
            .broadcast((server, timeout) -> server.loadMap(load))
            .thenApply(response -> {
                cluster.mapLoads.put(name, load);
                return response.getMap();
            }));
    }

    /** Removes a map from every server. Its scenes live on, and can still move. */
    public CompletableFuture<Void> unloadMap(String name) {
        Request unload =
            Request.newBuilder().setName(name).setUnloadMap(Empty.getDefaultInstance()).build();
        return cluster.loop.submit(() -> {
            cluster.mapLoads.remove(name);
            cluster.mapCache.evict(name);
            return cluster
                .broadcast((server, timeout) -> server.getNextConnection().send(unload, timeout))
                .thenAccept(done -> {});
        });
    }

    /**
     * Sends any request, as it stands, to one server. It is repeated after a break, unless it is a
     * tick with no number or creates a scene with no epoch. Calls may overtake each other.
     */
    public CompletableFuture<Response> call(String address, Request request) {
        return cluster.loop.submit(() -> send(cluster.getServer(address), request));
    }

    /** Fails the calls that are still open. Scenes not dropped go when their idle time is up. */
    @Override
    public void close() {
        cluster.loop.close();
    }

    private CompletableFuture<Response> send(Server server, Request request) {
        boolean onceOnly = request.hasTick() && request.getTick().getNumber() == 0
            || request.hasCreateScene() && request.getEpoch() == 0;
        Connection connection = server.getNextConnection();
        Duration timeout = cluster.settings.getTimeout(request.getDeadlineMs());
        return onceOnly ? connection.send(request, timeout)
                        : cluster.retry(timeout, remaining -> connection.send(request, remaining));
    }

    /** A null {@code address} allows any server. */
    private CompletableFuture<Scene> create(String name, SavedScene saved, String address) {
        return cluster.loop.submit(() -> new SceneFactory(cluster).createScene(
            name, saved, address == null ? cluster.servers : List.of(cluster.getServer(address))));
    }

    /** A client's settings. */
    public static final class Builder {
        private final List<String> addresses;
        private String token = "";
        private Duration timeout = Settings.DEFAULT_TIMEOUT;
        private Duration idle = Duration.ofMinutes(1);
        private int connections = 4;
        private Executor executor = Runnable::run;
        private Listener listener = new Listener() {};
        private SSLContext tls;
        private boolean failover = true;
        private Duration recoveryTimeout = Duration.ofMinutes(1);

        private Builder(List<String> addresses) {
            this.addresses = addresses;
        }

        /** The servers' token. Null is none, so that an unset variable can be passed as it is. */
        public Builder token(String value) {
            token = Objects.requireNonNullElse(value, "");
            return this;
        }

        /**
         * Uses TLS, and verifies each server's host name. Pass {@link SSLContext#getDefault} for
         * the JVM's certificate authorities, or a context from {@link Tls}.
         */
        public Builder tls(SSLContext value) {
            tls = Objects.requireNonNull(value);
            return this;
        }

        /** Whether to keep snapshots, and restore a scene when its server fails. Default true. */
        public Builder failover(boolean value) {
            failover = value;
            return this;
        }

        /** How long a write waits for a server, before its scene is lost. Default a minute. */
        public Builder recoveryTimeout(Duration value) {
            recoveryTimeout = value;
            return this;
        }

        /** How long a query may take, with its repeats. Default 5 s. */
        public Builder timeout(Duration value) {
            timeout = value;
            return this;
        }

        /** How long scenes outlive this client. Default a minute. */
        public Builder idle(Duration value) {
            idle = value;
            return this;
        }

        /** To each server. Scenes take them by turns, and keep to one. Default 4. */
        public Builder connections(int value) {
            connections = value;
            return this;
        }

        /**
         * Where futures complete and the listener runs, such as a Netty event loop. The default is
         * the client's own thread, which must then never be blocked.
         */
        public Builder executor(Executor value) {
            executor = Objects.requireNonNull(value);
            return this;
        }

        public Builder listener(Listener value) {
            listener = Objects.requireNonNull(value);
            return this;
        }

        /** Returns at once: a server that cannot be reached shows in the calls that need it. */
        public Client build() {
            return new Client(new Settings(addresses, token, timeout, idle, connections, executor,
                                           listener, tls, failover, recoveryTimeout));
        }
    }
}
