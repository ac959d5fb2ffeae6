import com.google.gson.Gson;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.google.protobuf.Message;
import gridwalk.Client;
import gridwalk.GridwalkException;
import gridwalk.Listener;
import gridwalk.Queries;
import gridwalk.Scene;
import gridwalk.SceneLostException;
import gridwalk.Tls;
import gridwalk.v1.Request;
import gridwalk.v1.Response;
import gridwalk.v1.SavedScene;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeoutException;

/** The driver for the scenarios of tests/sdk/conformance. An instance wraps one client. */
final class ConformanceDriver implements Listener {
    private static final Gson GSON = new Gson();

    private final String clientName;
    private final Map<String, Scene> scenes = new ConcurrentHashMap<>();
    private Client client;

    private ConformanceDriver(String clientName) {
        this.clientName = clientName;
    }

    public static void main(String[] arguments) throws IOException, GeneralSecurityException {
        Map<String, ConformanceDriver> drivers = new HashMap<>();
        var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            JsonObject command = JsonParser.parseString(line).getAsJsonObject();
            drivers.computeIfAbsent(getString(command, "client"), ConformanceDriver::new)
                .runCommand(command).exceptionally(ConformanceDriver::describeError)
                .thenAccept(reply -> {
                    Map<String, Object> fields = new HashMap<>(reply);
                    fields.put("id", command.get("id"));
                    writeLine(fields);
                });
        }
    }

    @Override
    public void serverRestarted(String address) {
        writeEvent("server_restarted", address);
    }

    @Override
    public void sceneLost(Scene scene) {
        writeEvent("scene_lost", scene.name());
    }

    @Override
    public void sceneMoved(Scene scene) {
        writeEvent("scene_moved", scene.name());
    }

    @Override
    public void moveFailed(Scene scene, Throwable cause) {
        writeEvent("move_failed", scene.name());
    }

    private CompletableFuture<Map<String, String>> runCommand(JsonObject command)
        throws IOException, GeneralSecurityException {
        String name = getString(command, "scene");
        String server = getString(command, "server");
        switch (getString(command, "op")) {
            case "open":
                client = createClient(command);
                return CompletableFuture.completedFuture(Map.of());
            case "close":
                client.close();
                return CompletableFuture.completedFuture(Map.of());
            case "request":
                return callMethod(Request.parseFrom(decode(command, "request")), server)
                    .thenApply(response -> encode("response", response.build()));
            case "call":
                return client.call(server, Request.parseFrom(decode(command, "request")))
                    .thenApply(response -> encode("response", response));
            case "move_to":
                return scenes.get(name).moveTo(server).thenApply(done -> Map.of());
            case "get_server":
                return CompletableFuture.completedFuture(
                    Map.of("server", scenes.get(name).server()));
            case "save":
                return scenes.get(name).save().thenApply(saved -> encode("saved", saved));
            case "restore":
                return client.restoreScene(name, SavedScene.parseFrom(decode(command, "saved")))
                    .thenApply(scene -> scenes.put(name, scene)).thenApply(old -> Map.of());
            default:
                throw new IllegalArgumentException("unknown op in " + command);
        }
    }

    private Client createClient(JsonObject command) throws IOException, GeneralSecurityException {
        Client.Builder builder =
            Client.builder(GSON.fromJson(command.get("addresses"), String[].class))
                .token(getString(command, "token")).listener(this)
                .timeout(Duration.ofMillis(command.get("timeout_ms").getAsLong()))
                .idle(Duration.ofMillis(command.get("idle_ms").getAsLong()))
                .recoveryTimeout(Duration.ofMillis(command.get("recovery_timeout_ms").getAsLong()))
                .connections(command.get("connections").getAsInt())
                .failover(command.get("failover").getAsBoolean());
        if (command.has("certificate")) {
            builder.tls(Tls.createContext(Path.of(getString(command, "ca")),
                                          Path.of(getString(command, "certificate")),
                                          Path.of(getString(command, "key"))));
        } else if (command.has("ca")) {
            builder.tls(Tls.createContext(Path.of(getString(command, "ca"))));
        }
        return builder.build();
    }

    private CompletableFuture<Response.Builder> callMethod(Request request, String server) {
        String name = request.getName();
        Scene scene = scenes.get(name);
        Queries queries = scene != null ? scene : client.map(name);
        Response.Builder response = Response.newBuilder();
        return switch (request.getBodyCase()) {
            case LOAD_MAP -> client.loadMap(name, request.getLoadMap()).thenApply(response::setMap);
            case UNLOAD_MAP -> client.unloadMap(name).thenApply(done -> response);
            case CREATE_SCENE -> client.createScene(name, request.getCreateScene().getMap(), server)
                .thenApply(created -> scenes.put(name, created)).thenApply(old -> response);
            case DROP_SCENE -> scene.drop().thenApply(done -> response);
            case TICK -> scene.tick(request.getTick()).thenApply(response::setTick);
            case EDIT_SCENE -> scene.edit(request.getEditScene()).thenApply(response::setStatuses);
            case READ_SCENE -> scene.read().thenApply(response::setContents);
            case CHECK_BARRIERS ->
                queries.checkBarriers(request.getCheckBarriers()).thenApply(response::setBarriers);
            case DESCRIBE_MAP -> queries.describeMap().thenApply(response::setMap);
            default -> throw new IllegalArgumentException("unsupported body in " + request);
        };
    }

    private void writeEvent(String event, String subject) {
        writeLine(Map.of("client", clientName, "event", event, "subject", subject));
    }

    private static Map<String, String> describeError(Throwable wrapped) {
        Throwable error = wrapped instanceof CompletionException ? wrapped.getCause() : wrapped;
        String kind = "other";
        if (error instanceof GridwalkException) {
            kind = ((GridwalkException) error).code().name();
        } else if (error instanceof TimeoutException) {
            kind = "timeout";
        } else if (error instanceof IOException) {
            kind = "connection";
        } else if (error instanceof SceneLostException) {
            kind = "lost";
        }
        return Map.of("error", kind, "message", error.toString());
    }

    private static void writeLine(Map<String, Object> fields) {
        System.out.println(GSON.toJson(fields));
    }

    private static String getString(JsonObject command, String key) {
        return command.has(key) ? command.get(key).getAsString() : null;
    }

    private static byte[] decode(JsonObject command, String key) {
        return Base64.getDecoder().decode(getString(command, key));
    }

    private static Map<String, String> encode(String key, Message message) {
        return Map.of(key, Base64.getEncoder().encodeToString(message.toByteArray()));
    }
}
