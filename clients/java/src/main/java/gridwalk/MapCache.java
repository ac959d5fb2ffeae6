package gridwalk;

import gridwalk.v1.CreateScene;
import gridwalk.v1.Empty;
import gridwalk.v1.Grid;
import gridwalk.v1.Request;
import gridwalk.v1.Response;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * The latest version of each map that has had scenes, so that a scene can be restored where its map
 * is absent. A scene keeps a reference to its own version.
 */
final class MapCache {
    private record Entry(long hash, CompletableFuture<Grid> grid) {}

    private final Map<String, Entry> entries = new HashMap<>();

    /** Returns the map of {@code replica}. Scenes of one map share one download. */
    CompletableFuture<Grid> fetchGrid(SceneReplica replica) {
        CreateScene definition = replica.getDefinition();
        Entry entry = entries.get(definition.getMap());
        if (entry == null || entry.hash != definition.getMapHash()
            || entry.grid.isCompletedExceptionally()) {
            Request request = Request.newBuilder().setReadMap(Empty.getDefaultInstance()).build();
            entry = new Entry(definition.getMapHash(),
                              replica.sendBulk(request).thenApply(Response::getGrid));
            entries.put(definition.getMap(), entry);
        }
        return entry.grid;
    }

    void evict(String name) {
        entries.remove(name);
    }
}
