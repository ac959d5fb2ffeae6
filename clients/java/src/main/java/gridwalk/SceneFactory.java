package gridwalk;

import gridwalk.v1.CreateScene;
import gridwalk.v1.SavedScene;
import gridwalk.v1.Status;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/** Creates scenes, empty or from a save. */
final class SceneFactory {
    private final Cluster cluster;

    SceneFactory(Cluster cluster) {
        this.cluster = cluster;
    }

    /** {@code saved} has at least the name of a map. */
    CompletableFuture<Scene> createScene(String name, SavedScene saved, List<Server> candidates) {
        if (!cluster.sceneNames.add(Objects.requireNonNull(name))) {
            throw new GridwalkException(Status.STATUS_NAME_TAKEN,
                                        "this client already has a scene named '" + name + "'");
        }
        return cluster
            .retry(cluster.settings.timeout(), remaining ->
                cluster.tryServers(candidates, server -> createSession(name, saved, server)))
            .whenComplete((session, error) -> {
                if (error != null) {
                    cluster.sceneNames.remove(name);
                }
            })
            .thenCompose(session -> session.claimName().thenApply(claimed -> session.scene));
    }

    private CompletableFuture<SceneSession> createSession(String name, SavedScene saved,
                                                          Server server) {
        CreateScene source = saved.getCreate();
        CreateScene definition = source.toBuilder().clearGrid()
            .setIdleMs((int) cluster.settings.idle().toMillis()).build();
        var log = new RecoveryLog(source.hasGrid() ? source.getGrid() : null, saved.getSnapshot());
        var replica = new SceneReplica(cluster, server, name, definition);
        return replica.create(log)
            .thenCompose(created -> cluster.settings.failover() && log.grid == null
                ? cluster.mapCache.fetchGrid(replica) : CompletableFuture.completedFuture(log.grid))
            .thenApply(grid -> {
                log.grid = grid;
                return new SceneSession(cluster, replica, log);
            });
    }
}
