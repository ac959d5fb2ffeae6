import com.google.protobuf.ByteString;
import gridwalk.Client;
import gridwalk.Columns;
import gridwalk.Orders;
import gridwalk.Scene;
import gridwalk.SceneLostException;
import gridwalk.v1.Grid;
import gridwalk.v1.LoadMap;
import gridwalk.v1.PathOptions;
import gridwalk.v1.TickResult;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * A game at 20 frames a second. Monsters chase a player, who shuts a door behind him, and they go
 * the long way round. Restart the server while it runs: the client restores the scene.
 *
 * <p>Arguments: the servers, by default 127.0.0.1:7470.
 */
public final class Chase {
    static final String MAP = "chase";
    static final String[] ROWS = {
        "#################",
        "#.......#.......#",
        "#...............#", // The door is in column 8.
        "#.......#.......#",
        "#.......#.......#",
        "#.......#.......#",
        "#.......#.......#",
        "#...............#",
        "#################"};
    static final Duration FRAME = Duration.ofMillis(50);
    static final int MONSTERS = 3, PLAYER = 100, DOOR = 1;
    static final float REACH = 1.5f;

    private final Client client;
    private final String name;
    private final Consumer<String> log;
    private Scene scene;

    // The game owns the truth, and can fill a new scene from it at any time.
    final float[] monsterX = {1.5f, 1.5f, 1.5f}, monsterY = {1.5f, 2.5f, 3.5f};
    float playerX = 5.5f, playerY = 2.5f;
    boolean doorShut;

    Chase(Client client, String name, Consumer<String> log) {
        this.client = client;
        this.name = name;
        this.log = log;
    }

    public static void main(String[] servers) throws InterruptedException {
        var settings = Client.builder(servers.length > 0 ? servers : new String[] {"127.0.0.1"});
        try (Client client = settings.token(System.getenv("GRIDWALK_TOKEN")).build()) {
            client.loadMap(MAP, map()).join();
            var game = new Chase(client, "chase-1", System.out::println);
            for (long due = System.nanoTime(); !game.isOver(); due += FRAME.toNanos()) {
                TimeUnit.NANOSECONDS.sleep(due - System.nanoTime());
                game.playFrame().join();
            }
            System.out.println("the player is caught");
            game.scene().drop().join();
        }
    }

    static LoadMap map() {
        String cells = String.join("", ROWS).replace('#', '\0').replace('.', '\1');
        Grid.Builder grid = Grid.newBuilder().setWidth(ROWS[0].length()).setHeight(ROWS.length);
        return LoadMap.newBuilder().setGrid(grid.setCells(ByteString.copyFromUtf8(cells))).build();
    }

    Scene scene() {
        return scene;
    }

    boolean isOver() {
        for (int id = 0; id < MONSTERS; id++) {
            if (Math.hypot(monsterX[id] - playerX, monsterY[id] - playerY) > REACH + 1) {
                return false;
            }
        }
        return doorShut;
    }

    /** One round trip, unless the scene has to be built first. */
    CompletableFuture<Void> playFrame() {
        playerX = Math.min(playerX + 0.25f, 12.5f);
        Orders orders = new Orders().place(PLAYER, playerX, playerY);
        if (!doorShut && playerX > 9.5f) {
            doorShut = true;
            shutDoor(orders);
            log.accept("the door shuts");
        }
        return (scene == null ? build() : tick(orders)).thenAccept(this::apply);
    }

    private CompletableFuture<TickResult> tick(Orders orders) {
        return scene.tick(FRAME, orders).exceptionallyCompose(failure -> {
            if (!(failure instanceof SceneLostException)) {
                return CompletableFuture.failedFuture(failure);
            }
            log.accept(failure.getMessage());
            return build();
        });
    }

    private CompletableFuture<TickResult> build() {
        Orders orders =
            new Orders().place(PLAYER, playerX, playerY).withRadius(0.4f).withFixed(true);
        for (int id = 0; id < MONSTERS; id++) {
            orders.place(id, monsterX[id], monsterY[id], 4).withRadius(0.4f);
        }
        for (int id = 0; id < MONSTERS; id++) {
            orders.follow(id, PLAYER, PathOptions.newBuilder().setStopRange(REACH).build());
        }
        if (doorShut) {
            shutDoor(orders);
        }
        return client.createScene(name, MAP).thenCompose(created -> {
            scene = created;
            log.accept(name + " is on " + scene.server());
            return tick(orders);
        });
    }

    private static void shutDoor(Orders orders) {
        orders.putObstacle(DOOR, Orders.block(8, 2, 1, 1), Orders.WALL);
    }

    private void apply(TickResult tick) {
        for (int i = 0; i < tick.getIdsCount(); i++) {
            if (tick.getIds(i) != PLAYER) {
                monsterX[tick.getIds(i)] = tick.getX(i);
                monsterY[tick.getIds(i)] = tick.getY(i);
            }
        }
        for (int i = 0; i < tick.getEventIdsCount(); i++) {
            log.accept("monster " + tick.getEventIds(i) + ": " + Columns.eventType(tick, i)
                       + ", " + Columns.eventReason(tick, i));
        }
    }
}
