import static org.junit.jupiter.api.Assertions.assertEquals;

import gridwalk.Client;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A server's name gets a new address, as a restarted pod's does. */
final class ReconnectTest {
    private static final String HOST = "pod-0.test";

    /** Runs in a JVM of its own, since a JVM selects its hosts file once. */
    public static void main(String[] arguments) throws IOException {
        writeHostsFile("127.0.0.1");
        try (var server = new ServerProcess();
             Client client = Client.builder(server.address.replace("127.0.0.1", HOST))
                 .timeout(Duration.ofSeconds(20)).build()) { // The JVM's cache lasts 30 s.
            client.map("town").describeMap().join();
            server.kill();
            server.address = server.address.replace("127.0.0.1", "127.0.0.2");
            server.start();
            writeHostsFile("127.0.0.2");
            client.map("town").describeMap().join();
        }
    }

    /** Lists HOST in every letter case, so that the file answers as DNS does. */
    private static void writeHostsFile(String address) throws IOException {
        Set<String> names = Set.of("");
        for (String letter : HOST.split("")) {
            names = names.stream()
                .flatMap(name -> Stream.of(name + letter, name + letter.toUpperCase(Locale.ROOT)))
                .collect(Collectors.toSet());
        }
        Files.writeString(Path.of(System.getProperty("jdk.net.hosts.file")),
                          address + " " + String.join(" ", names) + "\n");
    }

    @Test
    void aReconnectUsesTheNewAddress(@TempDir Path directory)
        throws IOException, InterruptedException {
        Process process = new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Djdk.net.hosts.file=" + directory.resolve("hosts"),
            "-Dgridwalk.bin=" + System.getProperty("gridwalk.bin"),
            "-cp", System.getProperty("java.class.path"), ReconnectTest.class.getName())
            .redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertEquals(0, process.waitFor(), output);
    }
}
