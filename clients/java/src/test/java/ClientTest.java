import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import gridwalk.Client;
import gridwalk.Columns;
import gridwalk.Orders;
import gridwalk.Queries;
import gridwalk.Scene;
import gridwalk.v1.Agents;
import gridwalk.v1.CastRays;
import gridwalk.v1.CheckMoves;
import gridwalk.v1.FindPaths;
import gridwalk.v1.Paths;
import gridwalk.v1.PickPoints;
import gridwalk.v1.ReadRegion;
import gridwalk.v1.Status;
import gridwalk.v1.Tick;
import gridwalk.v1.TickResult;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** One server, and the example's map. */
final class ClientTest {
    private static final Duration SECOND = Duration.ofSeconds(1);
    private static ServerProcess server;
    private static Client client;

    @BeforeAll
    static void start() throws IOException {
        server = new ServerProcess();
        client = Checks.withMap(Client.builder(server.address));
    }

    @AfterAll
    static void stop() {
        client.close();
        server.close();
    }

    @Test
    void eachQueryGetsItsAnswer() {
        Queries map = client.map(Chase.MAP);
        assertEquals(Status.STATUS_CLEAR, map.checkBarrier(1.5f, 2.5f, 15.5f, 2.5f).join());
        assertEquals(Status.STATUS_BLOCKED, map.checkBarrier(1.5f, 4.5f, 15.5f, 4.5f).join());
        assertEquals(14, map.findPath(1.5f, 2.5f, 15.5f, 2.5f).join().getLengths(0));
        List<Float> throughWall = List.of(7.5f, 4.5f, 9.5f, 4.5f);
        assertEquals(List.of(8, 4), map.castRays(
            CastRays.newBuilder().addAllSegments(throughWall).build()).join().getCellsList());
        var move = CheckMoves.newBuilder().addCounts(2).addAllPoints(throughWall).addBudgets(3);
        assertEquals(Status.STATUS_BLOCKED,
                     Columns.status(map.checkMoves(move.build()).join().getStatuses(), 0));
        var pick = PickPoints.newBuilder().addCentres(3.4f).addCentres(3.4f).setRadius(2);
        assertArrayEquals(new float[][] {{3.5f, 3.5f}},
                          Columns.points(map.pickPoints(pick.setCount(1).build()).join()));
        var corner = ReadRegion.newBuilder().setY(1).setWidth(2).setHeight(1).build();
        assertArrayEquals(new byte[] {0, 1},
                          map.readRegion(corner).join().getCells().toByteArray());
        assertEquals(17, map.describeMap().join().getWidth());
    }

    @Test
    void aLargeBatchIsSplitIntoItsPathsAndABadItemSpoilsNoOther() {
        var batch = FindPaths.newBuilder().addAllSegments(List.of(Float.NaN, 1f, 1f, 1f));
        for (int i = 1; i < 100_000; i++) {
            batch.addAllSegments(List.of(1.5f, 7.5f, 2.5f + i % 14, 7.5f));
        }
        Paths paths = client.map(Chase.MAP).findPaths(batch.build()).join();
        assertTrue(Columns.isError(Columns.status(paths.getStatuses(), 0)));
        float[][] points = Columns.points(paths);
        for (int i = 1; i < 100_000; i++) {
            assertArrayEquals(new float[] {1.5f, 7.5f, 2.5f + i % 14, 7.5f}, points[i]);
        }
    }

    @Test
    void pipelinedCallsFromManyThreadsGetTheirOwnAnswers() {
        List<CompletableFuture<Paths>> calls = IntStream.range(0, 2000).parallel()
            .mapToObj(i -> client.map(Chase.MAP).findPath(1.5f, 7.5f, 1.5f + i % 15, 7.5f))
            .toList();
        for (int i = 0; i < calls.size(); i++) {
            assertEquals(i % 15, calls.get(i).join().getLengths(0));
        }
    }

    @Test
    void eachOrderReachesItsAgent() {
        Scene scene = client.createScene("orders", Chase.MAP).join();
        Orders orders = new Orders();
        for (int id = 1; id <= 5; id++) {
            orders.place(id, 1.5f, id + 0.5f, 1);
        }
        orders.speed(1, 2).move(1, 7.5f, 1.5f)
            .tag(77).walk(2, 2f, 2.5f)
            .push(3, 3, 0, SECOND)
            .move(4, 7.5f, 4.5f).stop(4)
            .remove(5)
            .setCells(Orders.block(1, 7, 1, 1), Orders.LOW)
            .putObstacle(1, Orders.block(2, 7, 1, 1), Orders.WALL)
            .putObstacle(2, Orders.block(3, 7, 1, 1), Orders.LOW)
            .putObstacle(3, Orders.block(4, 7, 1, 1), Orders.LOW).removeObstacle(3);
        TickResult result = scene.tick(Tick.newBuilder().setDurationUs(1_000_000).setRoutes(true)
                                           .addAllOrders(orders.groups()).build()).join();

        assertEquals(List.of(77), result.getEventTagsList());
        assertArrayEquals(new float[] {1.5f, 1.5f, 7.5f, 1.5f},
                          Columns.routes(result)[result.getRouteIdsList().indexOf(1)]);
        Agents agents = scene.read().join().getAgents();
        assertEquals(List.of(3.5f, 2f, 4.5f, 1.5f), agents.getIdsList().stream().sorted()
            .map(id -> agents.getX(agents.getIdsList().indexOf(id))).toList());
        var row = ReadRegion.newBuilder().setX(1).setY(7).setWidth(4).setHeight(1).build();
        assertArrayEquals(new byte[] {2, 0, 2, 1},
                          scene.readRegion(row).join().getCells().toByteArray());
    }

    @Test
    void futuresCompleteOnTheExecutorAndCloseFailsTheRest() throws InterruptedException {
        var eventLoop = new ArrayBlockingQueue<Runnable>(9);
        Client own = Client.builder(server.address).executor(eventLoop::add).build();
        var thread = own.map(Chase.MAP).describeMap().thenApply(map -> Thread.currentThread());
        eventLoop.take().run();
        assertSame(Thread.currentThread(), thread.join());

        own.close();
        var late = own.map(Chase.MAP).describeMap();
        eventLoop.take().run();
        Checks.assertFails(IllegalStateException.class, late);
    }

    @Test
    void aBadAddressIsRefusedAtOnce() {
        for (String address :
             List.of("", "http://localhost", "localhost:", "::1", "localhost:70000")) {
            assertThrows(IllegalArgumentException.class, Client.builder(address)::build, address);
        }
    }
}
