import java.io.BufferedReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A real server of the bundled maps, on a free port. */
final class ServerProcess implements AutoCloseable {
    private static final Pattern LISTENING = Pattern.compile("listening address=(\\S+)");

    private final List<String> flags;
    private Process process;
    String address = "127.0.0.1:0";

    ServerProcess(String... flags) throws IOException {
        this.flags = List.of(flags);
        start();
    }

    /** After the first time, on the same port. */
    void start() throws IOException {
        var command = new ArrayList<>(List.of(
            System.getProperty("gridwalk.bin") + "/gridwalk-server", "--listen", address,
            "--threads", "2", "--grace-ms", "600000"));
        command.addAll(flags);
        var builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().keySet().removeIf(name -> name.startsWith("GRIDWALK_"));
        process = builder.start();

        BufferedReader log = process.inputReader();
        var seen = new StringBuilder();
        for (String line = log.readLine(); line != null; line = log.readLine()) {
            Matcher listening = LISTENING.matcher(line);
            if (listening.find()) {
                address = listening.group(1);
                new Thread(() -> log.lines().forEach(unread -> {})).start();
                return;
            }
            seen.append('\n').append(line);
        }
        throw new IOException("the server did not start:" + seen);
    }

    void kill() {
        process.toHandle().destroyForcibly();
        process.onExit().join();
    }

    @Override
    public void close() {
        kill();
    }
}
