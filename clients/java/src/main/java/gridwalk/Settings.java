package gridwalk;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executor;
import javax.net.ssl.SSLContext;

/** The checked values of a {@link Client.Builder}. */
record Settings(List<String> addresses, String token, Duration timeout, Duration idle,
                int connections, Executor executor, Listener listener, SSLContext tls,
                boolean failover, Duration recoveryTimeout) {
    static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(5);

    private static final Duration BULK_EXTRA_TIMEOUT = Duration.ofMinutes(1);
    private static final Duration MAX_DEADLINE_MARGIN = Duration.ofSeconds(2);
    private static final Duration LONGEST_HEARTBEAT = Duration.ofSeconds(1);

    Settings {
        require(!addresses.isEmpty(), "a client needs the address of a server");
        require(addresses.stream().distinct().count() == addresses.size(),
                "a server is listed twice");
        addresses.forEach(Endpoint::new);
        require(timeout.toMillis() > 0, "timeout must be at least a millisecond");
        require(idle.toMillis() >= 100 && idle.toDays() < 24, "idle must be from 0.1 s to 24 days");
        require(connections > 0, "connections must be at least 1");
        require(!recoveryTimeout.isNegative(),
                "recoveryTimeout must not be negative, got " + recoveryTimeout);
    }

    /** Often enough that a scene outlives two late beats. */
    Duration heartbeat() {
        Duration share = idle.dividedBy(4);
        return share.compareTo(LONGEST_HEARTBEAT) < 0 ? share : LONGEST_HEARTBEAT;
    }

    /** For a request that transfers a map or a snapshot, or builds an index. */
    Duration getBulkTimeout() {
        return timeout.plus(BULK_EXTRA_TIMEOUT);
    }

    /** Ends a query on the server before the timeout. Zero selects the server's default. */
    int getDefaultDeadlineMs() {
        return timeout.equals(DEFAULT_TIMEOUT)
            ? 0 : Durations.toDeadlineMs(timeout.minus(getDeadlineMargin()));
    }

    /** Returns the timeout of a request that the server may work on for {@code deadlineMs}. */
    Duration getTimeout(int deadlineMs) {
        return Durations.max(timeout,
                             getDeadlineMargin().plusMillis(Integer.toUnsignedLong(deadlineMs)));
    }

    private Duration getDeadlineMargin() {
        return Durations.min(Duration.ofNanos(timeout.toNanos() / 5 * 2), MAX_DEADLINE_MARGIN);
    }

    private static void require(boolean condition, String message) {
        if (!condition) {
            throw new IllegalArgumentException(message);
        }
    }
}
