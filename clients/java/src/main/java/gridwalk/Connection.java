package gridwalk;

import gridwalk.v1.Hello;
import gridwalk.v1.Request;
import gridwalk.v1.Response;
import gridwalk.v1.Status;
import java.io.IOException;
import java.net.ProtocolException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;

/**
 * A pipelined connection to one server. It connects on demand, and never retries: a disconnection
 * fails every pending request with an {@link IOException}.
 */
final class Connection implements FramedSocket.Handler {
    private static final class PendingRequest {
        final Request request;
        final CompletableFuture<Response> response = new CompletableFuture<>();
        Future<?> timer;

        PendingRequest(Request request) {
            this.request = request;
        }

        void complete(Response result, Throwable error) {
            timer.cancel(false);
            Loop.settle(response, result, error);
        }
    }

    /** A timer that fires this late shows that the JVM was paused, and not that the server was. */
    private static final Duration PAUSE_THRESHOLD = Duration.ofMillis(50);
    private static final Duration PAUSE_GRACE = Duration.ofSeconds(1);

    /** From the last handshake. */
    long bootId;

    private final Loop loop;
    private final Settings settings;
    private final Server server;
    /** Oldest first. */
    private final Queue<PendingRequest> pendingRequests = new ArrayDeque<>();
    private FramedSocket socket;
    private boolean isEstablished;

    Connection(Loop loop, Settings settings, Server server) {
        this.loop = loop;
        this.settings = settings;
        this.server = server;
    }

    /** An error response fails the future with {@link GridwalkException}. */
    CompletableFuture<Response> send(Request request, Duration timeout) {
        var pending = new PendingRequest(request);
        long startNanos = System.nanoTime();
        pending.timer = loop.after(timeout, () -> onTimer(pending, timeout, startNanos));
        if (isEstablished) {
            transmit(pending);
        } else {
            pendingRequests.add(pending);
            connect();
        }
        return pending.response;
    }

    void disconnect(String reason, Throwable cause) {
        reset(new IOException("no connection to " + server.address + ": " + reason, cause));
    }

    void disconnectIfIdle() {
        if (socket != null && pendingRequests.isEmpty()) {
            disconnect("it is idle", null);
        }
    }

    @Override
    public void onResponse(Response response) {
        if (!isEstablished) {
            completeHandshake(response);
        } else if (pendingRequests.isEmpty()) {
            onFailure(new ProtocolException("received a response with no request: " + response));
        } else {
            PendingRequest pending = pendingRequests.remove();
            server.updateHealth(response);
            pending.complete(
                response, response.hasError() ? new GridwalkException(response.getError()) : null);
            server.disconnectIfDrained();
        }
    }

    /** Only a failed handshake marks the server: a broken socket is worth one more attempt. */
    @Override
    public void onFailure(IOException cause) {
        if (!isEstablished) {
            server.markUnreachable();
        }
        disconnect(cause.getMessage(), cause);
    }

    private void connect() {
        if (socket == null) {
            socket = new FramedSocket(loop, server.endpoint, settings.tls(), this);
            socket.send(
                Request.newBuilder().setHello(Hello.newBuilder().setToken(settings.token()))
                    .build());
        }
    }

    private void reset(Exception error) {
        closeSocket().forEach(pending -> pending.complete(null, error));
    }

    /** Returns the pending requests. Completing one may open the next socket. */
    private List<PendingRequest> closeSocket() {
        if (socket != null) {
            socket.close();
        }
        socket = null;
        isEstablished = false;
        List<PendingRequest> removed = List.copyOf(pendingRequests);
        pendingRequests.clear();
        return removed;
    }

    private void completeHandshake(Response response) {
        if (response.hasWelcome()) {
            bootId = response.getWelcome().getBootId();
            server.onHandshake(this, response);
            isEstablished = true;
            List<PendingRequest> queued = List.copyOf(pendingRequests);
            pendingRequests.clear();
            queued.forEach(this::transmit);
        } else if (response.getError().getCode() == Status.STATUS_UNAUTHENTICATED) {
            server.markUnreachable();
            reset(new GridwalkException(response.getError()));
        } else {
            onFailure(new IOException(response.getError().getMessage()));
        }
    }

    private void transmit(PendingRequest pending) {
        int size = pending.request.getSerializedSize();
        if (size > server.maxFrameBytes) { // The server would close the connection on every retry.
            var error = new GridwalkException(Status.STATUS_OVER_LIMIT, "the request has " + size
                + " bytes; max_frame_bytes is " + server.maxFrameBytes);
            loop.execute(() -> pending.complete(null, error));
        } else {
            pendingRequests.add(pending);
            socket.send(pending.request);
        }
    }

    private void onTimer(PendingRequest pending, Duration timeout, long startNanos) {
        if (Durations.getElapsed(startNanos).compareTo(timeout.plus(PAUSE_THRESHOLD)) > 0) {
            pending.timer = loop.after(PAUSE_GRACE, () -> expire(pending, timeout));
        } else {
            expire(pending, timeout);
        }
    }

    /** Responses come in order, so the requests behind {@code expired} need a new socket. */
    private void expire(PendingRequest expired, Duration timeout) {
        if (!isEstablished) {
            server.markUnreachable();
        }
        List<PendingRequest> removed = closeSocket();
        expired.complete(null, new TimeoutException(
            server.address + " did not respond within " + timeout.toMillis() + " ms"));
        var error = new IOException(
            "no connection to " + server.address + ": another request on the connection timed out");
        removed.forEach(pending -> pending.complete(null, error));
    }
}
