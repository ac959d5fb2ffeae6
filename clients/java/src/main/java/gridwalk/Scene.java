package gridwalk;

import gridwalk.v1.EditScene;
import gridwalk.v1.ReadScene;
import gridwalk.v1.Request;
import gridwalk.v1.Response;
import gridwalk.v1.SavedScene;
import gridwalk.v1.SceneContents;
import gridwalk.v1.Statuses;
import gridwalk.v1.Tick;
import gridwalk.v1.TickResult;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * A live copy of a map, which the client keeps alive until it is dropped or lost.
 *
 * <p>Calls take effect in the order that they are made. A write has one of three outcomes: it is
 * applied exactly once; it fails with {@link GridwalkException} and changes nothing; or it fails
 * with {@link SceneLostException}.
 */
public final class Scene extends Queries {
    private final Cluster cluster;
    private final SceneSession session;

    Scene(Cluster cluster, SceneSession session) {
        super(cluster, (request, timeout) -> session.send(new Call(request, timeout)),
              cluster.settings.getDefaultDeadlineMs());
        this.cluster = cluster;
        this.session = session;
    }

    public String name() {
        return session.name;
    }

    /** Returns the address of the server that holds the scene. */
    public String server() {
        return session.getReplica().server.address;
    }

    public boolean isLost() {
        return session.isLost();
    }

    /** Applies {@code orders}, which may be reused at once, and then advances time. */
    public CompletableFuture<TickResult> tick(Duration duration, Orders orders) {
        return tick(Tick.newBuilder().setDurationUs(Orders.toMicroseconds(duration))
                        .addAllOrders(orders.groups()).build());
    }

    /** Takes all of a tick's fields. The client sets its number. */
    public CompletableFuture<TickResult> tick(Tick tick) {
        return send(Request.newBuilder().setTick(tick), Response::getTick);
    }

    /** Changes cells, obstacles and links outside a tick. */
    public CompletableFuture<Statuses> edit(EditScene edit) {
        return send(Request.newBuilder().setEditScene(edit), Response::getStatuses);
    }

    /** Lists the agents, obstacles, edits and links. */
    public CompletableFuture<SceneContents> read() {
        return read(ReadScene.getDefaultInstance());
    }

    /** Lists what {@code selection} asks for, such as some agents with their routes. */
    public CompletableFuture<SceneContents> read(ReadScene selection) {
        return send(Request.newBuilder().setReadScene(selection), Response::getContents);
    }

    /** Returns the scene's exact state and its map, for {@link Client#restoreScene}. */
    public CompletableFuture<SavedScene> save() {
        var call = new Call(SceneSession.SNAPSHOT_REQUEST, cluster.settings.getBulkTimeout());
        return cluster.loop.submit(() -> session.send(call).thenCompose(response ->
            session.getGrid().thenApply(grid -> SavedScene.newBuilder()
                .setCreate(
                    session.getReplica().getDefinition().toBuilder().clearIdleMs().setGrid(grid))
                .setSnapshot(RecoveryLog.joinSnapshot(response.getContents())).build())));
    }

    /** Migrates to the server at {@code address}. After an error the scene is where it was. */
    public CompletableFuture<Void> moveTo(String address) {
        return cluster.loop.submit(() -> session.moveTo(List.of(cluster.getServer(address))));
    }

    /** Frees the scene, and then its name. This succeeds for a lost scene too. */
    public CompletableFuture<Void> drop() {
        return cluster.loop.submit(session::drop);
    }

    private <T> CompletableFuture<T> send(Request.Builder request, Function<Response, T> getBody) {
        var call = new Call(request.build(), cluster.settings.timeout());
        return cluster.loop.submit(() -> session.send(call).thenApply(getBody));
    }
}
