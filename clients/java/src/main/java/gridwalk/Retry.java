package gridwalk;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;

/** Repeats an attempt after each {@link IOException}, with exponential backoff, until a timeout. */
final class Retry<T> {
    private final Loop loop;
    private final Duration timeout;
    private final Function<Duration, CompletableFuture<T>> attempt;
    private final long startNanos = System.nanoTime();
    /** Separate from the attempts' futures, since chaining those would nest them. */
    private final CompletableFuture<T> result = new CompletableFuture<>();
    private Duration backoff = Duration.ZERO;
    private Throwable lastError;

    /** {@code attempt} takes the remaining time. */
    Retry(Loop loop, Duration timeout, Function<Duration, CompletableFuture<T>> attempt) {
        this.loop = loop;
        this.timeout = timeout;
        this.attempt = attempt;
    }

    CompletableFuture<T> start() {
        runAttempt(timeout);
        return result;
    }

    private void runAttempt(Duration remaining) {
        attempt.apply(remaining).whenComplete((value, wrapped) -> {
            Throwable error = Loop.cause(wrapped);
            if (error instanceof IOException) {
                scheduleAttempt(error);
            } else if (error instanceof TimeoutException
                       && remaining.compareTo(timeout.dividedBy(2)) < 0) {
                result.completeExceptionally(lastError); // Reconnecting took most of the time.
            } else {
                Loop.settle(result, value, error);
            }
        });
    }

    private void scheduleAttempt(Throwable error) {
        lastError = error;
        Duration remaining = timeout.minus(Durations.getElapsed(startNanos)).minus(backoff);
        if (remaining.compareTo(backoff) <= 0) {
            result.completeExceptionally(error);
        } else {
            loop.after(backoff, () -> runAttempt(remaining));
            backoff = Durations.getNextBackoff(backoff);
        }
    }
}
