import gridwalk.Client;
import gridwalk.Queries;
import gridwalk.Scene;
import gridwalk.v1.Request;
import gridwalk.v1.Response;
import gridwalk.v1.SavedScene;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Plays requests through the Java client, as driver.h describes. */
public final class Player {
    private final String address;
    private final Client client;
    private final Map<String, Scene> scenes = new HashMap<>();
    private SavedScene saved;

    private Player(String address) {
        this.address = address;
        client = Client.builder(address).timeout(Duration.ofMinutes(1)).build();
    }

    public static void main(String[] arguments) throws IOException {
        var player = new Player(arguments[0]);
        var in = new DataInputStream(new BufferedInputStream(System.in));
        try {
            while (true) {
                player.playList(in).writeTo(System.out);
                System.out.flush();
            }
        } catch (EOFException end) {
            // The sweep is over.
        } finally {
            player.client.close();
        }
    }

    private ByteArrayOutputStream playList(DataInputStream in) throws IOException {
        var held = new ByteArrayOutputStream();
        var out = new DataOutputStream(held);
        for (int size = in.readInt(); size != 0; size = in.readInt()) {
            Request request = Request.parseFrom(in.readNBytes(size));
            Response.Builder reply = Response.newBuilder();
            long started = System.nanoTime();
            play(request, reply).join();
            Response response = reply.setId(System.nanoTime() - started).build();
            out.writeInt(response.getSerializedSize());
            response.writeTo(out);
        }
        return held;
    }

    private CompletableFuture<?> play(Request request, Response.Builder reply) {
        String name = request.getName();
        Scene scene = scenes.get(name);
        Queries place = scene != null ? scene : client.map(name);
        return switch (request.getBodyCase()) {
            case CHECK_BARRIERS ->
                place.checkBarriers(request.getCheckBarriers()).thenApply(reply::setBarriers);
            case FIND_PATHS -> place.findPaths(request.getFindPaths()).thenApply(reply::setPaths);
            case CAST_RAYS -> place.castRays(request.getCastRays()).thenApply(reply::setHits);
            case CHECK_MOVES ->
                place.checkMoves(request.getCheckMoves()).thenApply(reply::setVerdicts);
            case PICK_POINTS ->
                place.pickPoints(request.getPickPoints()).thenApply(reply::setPoints);
            case READ_REGION ->
                place.readRegion(request.getReadRegion()).thenApply(reply::setRegion);
            case FIND_AGENTS ->
                place.findAgents(request.getFindAgents()).thenApply(reply::setFoundAgents);
            case COMPUTE_VIEWS ->
                place.computeViews(request.getComputeViews()).thenApply(reply::setViews);
            case READ_SCENE -> request.getReadScene().getRebuild()
                ? scene.save().thenAccept(result -> saved = result)
                : scene.read(request.getReadScene()).thenApply(reply::setContents);
            case TICK -> scene.tick(request.getTick()).thenApply(reply::setTick);
            case EDIT_SCENE -> scene.edit(request.getEditScene()).thenApply(reply::setStatuses);
            case CREATE_SCENE -> (request.getCreateScene().getMap().isEmpty()
                ? client.restoreScene(name, saved)
                : client.createScene(name, request.getCreateScene().getMap()))
                .thenApply(created -> scenes.put(name, created));
            case DROP_SCENE -> scenes.remove(name).drop();
            case LOAD_MAP -> client.loadMap(name, request.getLoadMap()).thenApply(reply::setMap);
            case UNLOAD_MAP -> client.unloadMap(name);
            default -> client.call(address, request).thenApply(reply::mergeFrom);
        };
    }
}
