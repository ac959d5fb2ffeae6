import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import gridwalk.Client;
import gridwalk.Columns;
import gridwalk.FieldOfView;
import gridwalk.Orders;
import gridwalk.Scene;
import gridwalk.v1.AgentState;
import gridwalk.v1.Agents;
import gridwalk.v1.CastRays;
import gridwalk.v1.ComputeViews;
import gridwalk.v1.EventType;
import gridwalk.v1.FindAgents;
import gridwalk.v1.Mover;
import gridwalk.v1.Paths;
import gridwalk.v1.ReadScene;
import gridwalk.v1.Status;
import gridwalk.v1.TickResult;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Bodies, links, views and listings on the example's map, and the example itself. */
final class FeatureTest {
    private static final Duration SECOND = Duration.ofSeconds(1);
    private static ServerProcess server;
    private static Client client;

    @BeforeAll
    static void startServer() throws IOException {
        server = new ServerProcess();
        client = Checks.withMap(Client.builder(server.address.replace("127.0.0.1", "localhost")));
    }

    @AfterAll
    static void stopServer() {
        client.close();
        server.close();
    }

    private static Scene createScene(String name, Orders orders) {
        Scene scene = client.createScene(name, Chase.MAP).join();
        scene.tick(Duration.ZERO, orders).join();
        return scene;
    }

    @Test
    void placeKeepsWhatIsNotGiven() {
        Mover flyer = Mover.newBuilder().setSize(2).setFlies(true).build();
        Scene scene = createScene("place", new Orders()
            .place(1, 3, 3, 1, flyer).withHeading(1.5f).withRadius(0.5f).place(1, 4, 4, 7));
        Agents agents = scene.read().join().getAgents();
        assertEquals(2, agents.getSizes().byteAt(0));
        assertEquals(1, agents.getFlies().byteAt(0));
        assertEquals(List.of(1.5f, 0.5f, 7f),
                     List.of(agents.getHeadings(0), agents.getRadii(0), agents.getSpeeds(0)));
    }

    @Test
    void bodiesAreFoundAndStopRays() {
        Scene scene = createScene("bodies", new Orders()
            .place(1, 5.5f, 7.5f).withRadius(0.5f).withGroups(2).place(2, 3.5f, 7.5f));
        var circles = FindAgents.newBuilder().addAllCentres(List.of(1.5f, 7.5f, 1.5f, 7.5f))
            .addRadii(9).addRadii(1);
        assertArrayEquals(new int[][] {{2, 1}, {}},
                          Columns.ids(scene.findAgents(circles.build()).join()));
        var ray = CastRays.newBuilder().addAllSegments(List.of(1.5f, 7.5f, 9.5f, 7.5f));
        assertEquals(List.of(1), scene.castRays(ray.setGroups(2).build()).join().getAgentsList());
    }

    @Test
    void aFieldOfViewIsSplitIntoItems() {
        var centres = ComputeViews.newBuilder().addAllCentres(List.of(6.5f, 4.5f, 12.5f, 4.5f))
            .addRadii(5).addRadii(5);
        List<FieldOfView> views = FieldOfView.split(
            client.map(Chase.MAP).withDeadline(Duration.ofMinutes(1)).computeViews(centres.build())
                .join());
        for (int x = 0; x < 17; x++) {
            assertEquals(x >= 1 && x <= 8, views.get(0).isVisible(x, 4), "x = " + x);
            assertEquals(x >= 8, views.get(1).isVisible(x, 4), "x = " + x);
        }
    }

    @Test
    void pathsAndAgentsTakeLinks() {
        Scene scene = createScene("links", new Orders().putLink(7, 2.5f, 4.5f, 14.5f, 4.5f, 1)
            .place(1, 1.5f, 4.5f, 9).move(1, 15.5f, 4.5f));
        Paths paths = scene.findPath(1.5f, 4.5f, 15.5f, 4.5f).join();
        assertArrayEquals(new int[][] {{7}}, Columns.linkIds(paths));
        assertArrayEquals(new int[][] {{1}}, Columns.linkIndexes(paths));
        Agents agents = scene.read(ReadScene.newBuilder().setRoutes(true).build()).join()
            .getAgents();
        assertEquals(AgentState.AGENT_STATE_MOVING, Columns.agentState(agents, 0));
        assertArrayEquals(new float[][] {{1.5f, 4.5f, 2.5f, 4.5f}}, Columns.routes(agents));

        TickResult tick = scene.tick(SECOND, new Orders()).join();
        assertEquals(EventType.EVENT_TYPE_TOOK_LINK, Columns.eventType(tick, 0));
        assertEquals(7, tick.getEventOthers(0));
        assertEquals(Status.STATUS_FOUND, Columns.eventReason(tick, 1));
    }

    @Test
    void theExampleCatchesThePlayerThroughARestart() throws IOException {
        var game = new Chase(client, "example", line -> {});
        while (!game.doorShut) {
            game.playFrame().join();
        }
        Scene scene = game.scene();
        server.kill();
        server.start();
        for (int frame = 0; !game.isOver(); frame++) {
            assertTrue(frame < 400, "the monsters reach the player");
            game.playFrame().join();
        }
        assertEquals(scene, game.scene());
    }
}
