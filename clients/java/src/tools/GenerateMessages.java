import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Runs the protoc on PATH into the working directory, unless its output would need a newer
 * protobuf-java than the POM gives to dependents. The argument is the directory of the POM.
 */
final class GenerateMessages {
    /** Protoc 3.21.12 is release 21.12, and protobuf-java 4.35.1 is release 35.1. */
    private static final String RELEASE = "(\\d+\\.\\d+)";
    private static final Pattern PROTOC_RELEASE = Pattern.compile("libprotoc (?:3\\.)?" + RELEASE);
    private static final Pattern RUNTIME_RELEASE =
        Pattern.compile("(?s)<artifactId>protobuf-java<.*?<version>\\d+\\." + RELEASE);

    private GenerateMessages() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Path project = Path.of(arguments[0]);
        byte[] output =
            new ProcessBuilder("protoc", "--version").start().getInputStream().readAllBytes();
        int[] protoc = parseRelease(PROTOC_RELEASE, new String(output, StandardCharsets.UTF_8));
        int[] runtime = parseRelease(RUNTIME_RELEASE, Files.readString(project.resolve("pom.xml")));
        if (Arrays.compare(protoc, runtime) > 0) {
            System.err.printf("protoc %d.%d is newer than protobuf-java's release %d.%d: raise that"
                              + " version in pom.xml%n", protoc[0], protoc[1], runtime[0],
                              runtime[1]);
            System.exit(1);
        }
        System.exit(new ProcessBuilder("protoc", "--proto_path=" + project.resolve("../../proto"),
                                       "--java_out=.", "gridwalk/v1/gridwalk.proto")
                        .inheritIO().start().waitFor());
    }

    private static int[] parseRelease(Pattern pattern, String text) {
        Matcher matcher = pattern.matcher(text);
        if (!matcher.find()) {
            throw new IllegalArgumentException("no match for " + pattern + " in: " + text);
        }
        return Arrays.stream(matcher.group(1).split("\\.")).mapToInt(Integer::parseInt).toArray();
    }
}
