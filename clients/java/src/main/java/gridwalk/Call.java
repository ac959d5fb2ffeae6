package gridwalk;

import gridwalk.v1.Request;
import gridwalk.v1.Response;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** A scene's request, or an {@link #operation} that runs with nothing else in flight. */
final class Call {
    final Request request;
    /** Null for a request. */
    final Supplier<CompletableFuture<Void>> operation;
    final CompletableFuture<Response> result = new CompletableFuture<>();
    Duration timeout;
    long sendNanos;

    /** When a read's timeout, or a write's recovery timeout, started to run. */
    private Long timerStartNanos;

    Call(Request request, Duration timeout) {
        this.request = request;
        this.timeout = timeout;
        operation = null;
    }

    Call(Supplier<CompletableFuture<Void>> operation) {
        this.operation = operation;
        request = Request.getDefaultInstance();
    }

    boolean isWrite() {
        return request.hasTick() || request.hasEditScene();
    }

    boolean isRead() {
        return operation == null && !isWrite();
    }

    /** Returns what remains of {@code duration}, which starts to run at the first call. */
    Duration getRemaining(Duration duration) {
        if (timerStartNanos == null) {
            timerStartNanos = System.nanoTime();
            return duration;
        }
        return duration.minus(Durations.getElapsed(timerStartNanos));
    }
}
