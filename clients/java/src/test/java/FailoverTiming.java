import gridwalk.Client;
import gridwalk.Columns;
import gridwalk.Orders;
import gridwalk.Scene;
import gridwalk.v1.Empty;
import gridwalk.v1.EventType;
import gridwalk.v1.PickPoints;
import gridwalk.v1.Points;
import gridwalk.v1.Request;
import gridwalk.v1.TickResult;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Times snapshots, migration and failover by the method of tests/sdk/time_failover.py.
 *
 * <p>Arguments: the number of agents, the radius of their bodies, and the number of frames.
 */
final class FailoverTiming {
    private static final Duration FRAME = Duration.ofMillis(50);
    private static final float SPEED = 2;
    private static final int TRIAL_COUNT = 7;
    private static final int BLOCK_FRAMES = 50;

    private final Scene scene;
    private final Points points;
    private final Random rng = new Random(1);
    private final Orders orders = new Orders();

    private FailoverTiming(Client client, String name, String[] arguments) {
        scene = client.createScene(name, "town").join();
        points = scene.pickPoints(PickPoints.newBuilder().addCentres(5).addCentres(60)
            .setRadius(1000).setCount(20_000).build()).join();
        int agentCount = Integer.parseInt(arguments[0]);
        for (int id = 0; id < agentCount; id++) {
            int index = 2 * rng.nextInt(points.getCounts(0));
            orders.place(id, points.getPoints(index), points.getPoints(index + 1), SPEED)
                .withRadius(Float.parseFloat(arguments[1]));
        }
        IntStream.range(0, agentCount).forEach(this::addMove);
        play(100);
    }

    public static void main(String[] arguments) throws IOException {
        try (var first = new ServerProcess(); var second = new ServerProcess()) {
            timeSnapshots(first.address, arguments);
            timeRecovery(first, second, arguments);
        }
    }

    private static void timeSnapshots(String address, String[] arguments) {
        int frameCount = Integer.parseInt(arguments[2]);
        try (Client on = Client.builder(address).build();
             Client off = Client.builder(address).failover(false).build()) {
            var games = List.of(new FailoverTiming(on, "on", arguments),
                                new FailoverTiming(off, "off", arguments));
            double[] totalsMs = new double[2];
            for (int block = 0; block < 2 * frameCount / BLOCK_FRAMES; block++) {
                FailoverTiming game = games.get(block % 2);
                totalsMs[block % 2] += measureMs(() -> {
                    game.play(BLOCK_FRAMES);
                    game.scene.describeMap().join(); // Waits for a snapshot that is in progress.
                });
            }
            games.forEach(game -> game.scene.drop().join());
            System.out.printf("snapshots: %+.1f%% on a frame of %.2f ms (target: under 5%%)%n",
                              100 * (totalsMs[0] / totalsMs[1] - 1), totalsMs[1] / frameCount);
        }
    }

    private static void timeRecovery(ServerProcess first, ServerProcess second, String[] arguments)
        throws IOException {
        double[] moveTimesMs = new double[TRIAL_COUNT];
        double[] failoverTimesMs = new double[TRIAL_COUNT];
        Request health = Request.newBuilder().setGetHealth(Empty.getDefaultInstance()).build();
        try (Client client = Client.builder(first.address, second.address).build()) {
            var game = new FailoverTiming(client, "moving", arguments);
            for (int trial = 0; trial < TRIAL_COUNT; trial++) {
                ServerProcess target = game.scene.server().equals(first.address) ? second : first;
                moveTimesMs[trial] = measureMs(() -> game.scene.moveTo(target.address).join());
                game.play(game.rng.nextInt(1, Integer.parseInt(arguments[2]) / 4));
                target.kill();
                failoverTimesMs[trial] = measureMs(() -> game.play(1));
                target.start();
                client.call(target.address, health).join();
            }
        }
        printTimes("move", moveTimesMs);
        printTimes("failover and the next tick", failoverTimesMs);
    }

    private static double measureMs(Runnable action) {
        long startNanos = System.nanoTime();
        action.run();
        return (System.nanoTime() - startNanos) / 1e6;
    }

    private static void printTimes(String name, double[] timesMs) {
        Arrays.sort(timesMs);
        System.out.printf("%s: median %.1f ms, max %.1f ms (target: under %d ms)%n", name,
                          timesMs[TRIAL_COUNT / 2], timesMs[TRIAL_COUNT - 1], 2 * FRAME.toMillis());
    }

    private void addMove(int id) {
        int index = 2 * rng.nextInt(points.getCounts(0));
        orders.move(id, points.getPoints(index), points.getPoints(index + 1));
    }

    private void play(int frameCount) {
        for (int frame = 0; frame < frameCount; frame++) {
            TickResult tick = scene.tick(FRAME, orders).join();
            orders.clear();
            for (int event = 0; event < tick.getEventIdsCount(); event++) {
                if (Columns.eventType(tick, event) == EventType.EVENT_TYPE_ARRIVED) {
                    addMove(tick.getEventIds(event));
                }
            }
        }
    }
}
