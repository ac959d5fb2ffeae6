package gridwalk;

import gridwalk.v1.Empty;
import gridwalk.v1.Request;
import gridwalk.v1.Response;
import gridwalk.v1.Status;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Consumer;

/**
 * Keeps a scene's name to one owner across servers.
 *
 * <p>Whoever creates a replica then drops that name on every other server, under the replica's
 * epoch. That removes any older replica, and is rejected where a later client run owns the name. Of
 * two runs that race, at least one sees the other, because each creates before it drops.
 */
final class Fence {
    /** A server that has not yet been found unreachable delays a new replica by at most this. */
    private static final Duration MAX_WAIT = Duration.ofSeconds(1);

    private final Cluster cluster;
    private final Request request;
    private final List<Server> unfencedServers;
    private final Consumer<GridwalkException> onStale;

    Fence(Cluster cluster, String name, long epoch, Server owner,
          Consumer<GridwalkException> onStale) {
        this.cluster = cluster;
        this.onStale = onStale;
        request = Request.newBuilder().setName(name).setEpoch(epoch)
            .setDropScene(Empty.getDefaultInstance()).build();
        unfencedServers = new ArrayList<>(cluster.listServersExcept(owner));
    }

    /** Sends the drop to each reachable server that has not had it. The future never fails. */
    CompletableFuture<Void> send() {
        List<Server> reachable = unfencedServers.stream()
            .filter(server -> server.health != Server.Health.UNREACHABLE).toList();
        unfencedServers.removeAll(reachable);
        return CompletableFuture.allOf(
            reachable.stream().map(this::sendTo).toArray(CompletableFuture<?>[]::new));
    }

    CompletableFuture<Void> sendAndWait() {
        CompletableFuture<Void> sent = send();
        Future<?> timer = cluster.loop.after(MAX_WAIT, () -> sent.complete(null));
        return sent.thenRun(() -> timer.cancel(false));
    }

    private CompletableFuture<Response> sendTo(Server server) {
        return server.controlConnection.send(request, cluster.settings.timeout())
            .exceptionally(error -> {
                if (!(error instanceof GridwalkException rejection)) {
                    unfencedServers.add(server);
                } else if (rejection.code() == Status.STATUS_STALE_EPOCH) {
                    onStale.accept(rejection);
                }
                return null;
            });
    }
}
