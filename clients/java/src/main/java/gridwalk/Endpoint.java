package gridwalk;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A server's host and port. Any thread may resolve it. */
final class Endpoint {
    private static final Pattern ADDRESS =
        Pattern.compile("(?:\\[([^\\]]+)\\]|([^:\\[\\]/\\s]+))(?::(\\d{1,5}))?");
    private static final int DEFAULT_PORT = 7470;
    private static final int MAX_PORT = 65535;
    private static final Duration MIN_LOOKUP_INTERVAL = Duration.ofSeconds(1);

    final String host;
    final int port;

    Endpoint(String address) {
        Matcher matcher = ADDRESS.matcher(address);
        boolean matches = matcher.matches();
        port = matches && matcher.group(3) != null ? Integer.parseInt(matcher.group(3))
                                                   : DEFAULT_PORT;
        if (!matches || port > MAX_PORT) {
            throw new IllegalArgumentException(
                "address must be HOST or HOST:PORT, got '" + address + "'");
        }
        host = Objects.requireNonNullElse(matcher.group(1), matcher.group(2));
    }

    /**
     * Returns an address that is at most a second old, since a restarted pod has a new one.
     *
     * <p>The JVM caches a lookup for 30 s, and only a global setting changes that. Its cache is
     * case-sensitive and DNS is not, so each second has its own letter case of the name.
     */
    InetSocketAddress resolve() throws UnknownHostException {
        long caseMask = System.nanoTime() / MIN_LOOKUP_INTERVAL.toNanos();
        boolean isIpv6Literal = host.contains(":"); // Its zone, as in %eth0, is case-sensitive.
        try {
            return new InetSocketAddress(
                InetAddress.getByName(isIpv6Literal ? host : changeCase(host, caseMask)), port);
        } catch (UnknownHostException error) { // A jdk.net.hosts.file is case-sensitive.
            return new InetSocketAddress(InetAddress.getByName(host), port);
        }
    }

    /** Makes letter N of {@code name} upper case if bit N of {@code caseMask} is set. */
    private static String changeCase(String name, long caseMask) {
        char[] characters = name.toCharArray();
        int letterIndex = 0;
        for (int i = 0; i < characters.length; i++) {
            if (Character.isLetter(characters[i])) {
                boolean isUpper = (caseMask >>> letterIndex++ & 1) != 0;
                characters[i] = isUpper ? Character.toUpperCase(characters[i])
                                        : Character.toLowerCase(characters[i]);
            }
        }
        return new String(characters);
    }
}
