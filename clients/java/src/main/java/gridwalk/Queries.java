package gridwalk;

import gridwalk.v1.CastRays;
import gridwalk.v1.CheckBarriers;
import gridwalk.v1.CheckMoves;
import gridwalk.v1.ComputeViews;
import gridwalk.v1.Empty;
import gridwalk.v1.FindAgents;
import gridwalk.v1.FindPaths;
import gridwalk.v1.FoundAgents;
import gridwalk.v1.Grid;
import gridwalk.v1.Hits;
import gridwalk.v1.MapInfo;
import gridwalk.v1.Paths;
import gridwalk.v1.PickPoints;
import gridwalk.v1.Points;
import gridwalk.v1.ReadRegion;
import gridwalk.v1.Region;
import gridwalk.v1.Request;
import gridwalk.v1.Response;
import gridwalk.v1.Status;
import gridwalk.v1.Statuses;
import gridwalk.v1.Verdicts;
import gridwalk.v1.Views;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.function.BiFunction;
import java.util.function.Function;

/** What can be asked of a map or a scene. {@link Columns} helps to read the answers. */
public class Queries {
    private final Cluster cluster;
    private final BiFunction<Request, Duration, CompletableFuture<Response>> send;
    private final int deadlineMs;

    /** {@code send} takes a request and its timeout, on the event loop. */
    Queries(Cluster cluster, BiFunction<Request, Duration, CompletableFuture<Response>> send,
            int deadlineMs) {
        this.cluster = cluster;
        this.send = send;
        this.deadlineMs = deadlineMs;
    }

    /** Returns the same queries, which time out after {@code deadline} on the server. */
    public Queries withDeadline(Duration deadline) {
        if (!Durations.isPositive(deadline)) {
            throw new IllegalArgumentException("deadline must be positive, got " + deadline);
        }
        return new Queries(cluster, send, Durations.toDeadlineMs(deadline));
    }

    public CompletableFuture<Statuses> checkBarriers(CheckBarriers batch) {
        return ask(Request.newBuilder().setCheckBarriers(batch), Response::getBarriers);
    }

    public CompletableFuture<Paths> findPaths(FindPaths batch) {
        return ask(Request.newBuilder().setFindPaths(batch), Response::getPaths);
    }

    public CompletableFuture<Hits> castRays(CastRays batch) {
        return ask(Request.newBuilder().setCastRays(batch), Response::getHits);
    }

    public CompletableFuture<Verdicts> checkMoves(CheckMoves batch) {
        return ask(Request.newBuilder().setCheckMoves(batch), Response::getVerdicts);
    }

    public CompletableFuture<Points> pickPoints(PickPoints batch) {
        return ask(Request.newBuilder().setPickPoints(batch), Response::getPoints);
    }

    public CompletableFuture<FoundAgents> findAgents(FindAgents batch) {
        return ask(Request.newBuilder().setFindAgents(batch), Response::getFoundAgents);
    }

    /** Returns fields of view, which {@link FieldOfView#split} separates. */
    public CompletableFuture<Views> computeViews(ComputeViews batch) {
        return ask(Request.newBuilder().setComputeViews(batch), Response::getViews);
    }

    /** Returns the map without edits, in a form that {@link Client#loadMap} accepts. */
    public CompletableFuture<Grid> readMap() {
        return ask(Request.newBuilder().setReadMap(Empty.getDefaultInstance()), Response::getGrid);
    }

    public CompletableFuture<Region> readRegion(ReadRegion block) {
        return ask(Request.newBuilder().setReadRegion(block), Response::getRegion);
    }

    public CompletableFuture<MapInfo> describeMap() {
        return ask(Request.newBuilder().setDescribeMap(Empty.getDefaultInstance()),
                   Response::getMap);
    }

    /** One line, for the default mover. Only {@code STATUS_CLEAR} means no barrier. */
    public CompletableFuture<Status> checkBarrier(float fromX, float fromY, float toX, float toY) {
        var line = CheckBarriers.newBuilder()
            .addSegments(fromX).addSegments(fromY).addSegments(toX).addSegments(toY);
        return ask(Request.newBuilder().setCheckBarriers(line),
                   response -> Columns.status(response.getBarriers().getStatuses(), 0));
    }

    /** A batch of one path, with the default options. */
    public CompletableFuture<Paths> findPath(float fromX, float fromY, float toX, float toY) {
        return findPaths(FindPaths.newBuilder()
            .addSegments(fromX).addSegments(fromY).addSegments(toX).addSegments(toY).build());
    }

    private <T> CompletableFuture<T> ask(Request.Builder request, Function<Response, T> part) {
        Request query = request.setDeadlineMs(deadlineMs).build();
        return cluster.loop.submit(() -> send.apply(query, cluster.settings.getTimeout(deadlineMs))
            .exceptionallyCompose(error -> CompletableFuture.failedFuture(
                GridwalkException.hasCode(error, Status.STATUS_DEADLINE_EXCEEDED)
                    ? new TimeoutException(Loop.cause(error).getMessage()) : error))
            .thenApply(part));
    }
}
