package gridwalk;

import java.time.Duration;

/** Arithmetic that {@link Duration} lacks. */
final class Durations {
    private static final Duration MIN_BACKOFF = Duration.ofMillis(4);
    private static final Duration MAX_BACKOFF = Duration.ofMillis(256);
    private static final Duration MAX_DEADLINE = Duration.ofMillis(Integer.MAX_VALUE);

    private Durations() {}

    /** {@code startNanos} is from {@link System#nanoTime}. */
    static Duration getElapsed(long startNanos) {
        return Duration.ofNanos(System.nanoTime() - startNanos);
    }

    static Duration getNextBackoff(Duration backoff) {
        return min(max(backoff.multipliedBy(2), MIN_BACKOFF), MAX_BACKOFF);
    }

    static int toDeadlineMs(Duration deadline) {
        return (int) Math.max(min(deadline, MAX_DEADLINE).toMillis(), 1);
    }

    static boolean isPositive(Duration duration) {
        return duration.compareTo(Duration.ZERO) > 0;
    }

    static Duration min(Duration a, Duration b) {
        return a.compareTo(b) < 0 ? a : b;
    }

    static Duration max(Duration a, Duration b) {
        return a.compareTo(b) > 0 ? a : b;
    }
}
