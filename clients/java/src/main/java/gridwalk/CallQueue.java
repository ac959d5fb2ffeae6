package gridwalk;

import gridwalk.v1.Response;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * Sends a scene's calls in order, each as early as is safe. Reads are pipelined. One write is in
 * flight, since repeating two could undo the second.
 */
final class CallQueue {
    interface Handler {
        CompletableFuture<Response> sendCall(Call call);

        /** Must {@link #remove} or {@link #requeue} the call. One of the results is null. */
        void onCallResult(Call call, Response response, Throwable error);
    }

    final Deque<Call> queued = new ArrayDeque<>();
    /** Each call's current attempt, oldest first. */
    final Map<Call, CompletableFuture<Response>> inFlight = new LinkedHashMap<>();

    private final Loop loop;
    private final Handler handler;
    /** The write or the operation in flight, or null. */
    private Call blockingCall;

    CallQueue(Loop loop, Handler handler) {
        this.loop = loop;
        this.handler = handler;
    }

    /**
     * False if sending the calls in flight to the same replica could give other results. A read
     * would see a tick that was applied after it. An edit has no number, so its delayed first copy
     * could undo a later write.
     */
    boolean isRepeatable() {
        return blockingCall == null || blockingCall.request.hasTick()
            && blockingCall == inFlight.keySet().iterator().next();
    }

    CompletableFuture<Response> append(Call call) {
        queued.add(call);
        dispatch();
        return call.result;
    }

    void remove(Call call) {
        inFlight.remove(call);
        if (call == blockingCall) {
            blockingCall = null;
        }
    }

    /** Puts the calls in flight back in the queue. Their responses will be ignored. */
    void requeue() {
        List<Call> calls = new ArrayList<>(inFlight.keySet());
        Collections.reverse(calls);
        calls.forEach(queued::addFirst);
        inFlight.clear();
        blockingCall = null;
    }

    void failAll(Throwable error) {
        requeue();
        while (!queued.isEmpty()) {
            queued.remove().result.completeExceptionally(error);
        }
    }

    void expireQueuedReads(Throwable error) {
        for (Call call : List.copyOf(queued)) {
            if (call.isRead() && !Durations.isPositive(call.getRemaining(call.timeout))) {
                queued.remove(call);
                call.result.completeExceptionally(error);
            }
        }
    }

    private void dispatch() {
        while (!queued.isEmpty() && canSend(queued.element())) {
            send(queued.remove());
        }
    }

    private boolean canSend(Call call) {
        if (call.operation != null) {
            return inFlight.isEmpty();
        }
        return blockingCall == null || blockingCall.isWrite() && !call.isWrite();
    }

    private void send(Call call) {
        if (!call.isRead()) {
            blockingCall = call;
        }
        call.sendNanos = System.nanoTime();
        CompletableFuture<Response> attempt = handler.sendCall(call);
        inFlight.put(call, attempt);
        // As a separate task, so that the handler is never reentered.
        attempt.whenCompleteAsync((response, error) -> {
            if (inFlight.get(call) == attempt) {
                handler.onCallResult(call, response, Loop.cause(error));
                dispatch();
            }
        }, loop);
    }
}
