package gridwalk;

import java.io.IOException;
import java.net.Proxy;
import java.net.Socket;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * The one thread that touches a client's state, so that none of it needs a lock. Callers come in
 * through {@link #submit}, and answers leave through their executor.
 */
final class Loop implements Executor {
    private final ScheduledThreadPoolExecutor thread;
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final Executor callers;
    private final Set<CompletableFuture<?>> unanswered = ConcurrentHashMap.newKeySet();
    private volatile boolean closed;

    Loop(Executor callers) {
        this.callers = callers;
        thread = new ScheduledThreadPoolExecutor(1, Loop::daemon,
                                                 new ThreadPoolExecutor.DiscardPolicy());
        thread.setRemoveOnCancelPolicy(true);
        thread.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    }

    static Thread daemon(Runnable task) {
        Thread daemon = new Thread(task, "gridwalk-client");
        daemon.setDaemon(true);
        return daemon;
    }

    @Override
    public void execute(Runnable task) {
        thread.execute(task);
    }

    Future<?> after(Duration delay, Runnable task) {
        return thread.schedule(task, delay.toNanos(), TimeUnit.NANOSECONDS);
    }

    Socket openSocket() {
        var socket = new Socket(Proxy.NO_PROXY);
        sockets.add(socket);
        if (closed) {
            closeSocket(socket);
        }
        return socket;
    }

    void closeSocket(Socket socket) {
        sockets.remove(socket);
        try {
            socket.close();
        } catch (IOException ignored) {
            // The descriptor is released in any case.
        }
    }

    /** Starts {@code work} on the loop. Any thread may call this. */
    <T> CompletableFuture<T> submit(Supplier<CompletableFuture<T>> work) {
        var answer = new CompletableFuture<T>();
        unanswered.add(answer);
        if (closed) {
            abandon(answer);
            return answer;
        }
        CompletableFuture.supplyAsync(work, this).thenCompose(started -> started)
            .whenComplete((value, failure) -> deliver(answer, value, failure));
        return answer;
    }

    /** Runs the callers' own code. */
    void tell(Runnable news) {
        try {
            callers.execute(() -> report(news));
        } catch (RejectedExecutionException shutDown) {
            report(news); // Better on the wrong thread than never.
        }
    }

    private static void report(Runnable news) {
        try {
            news.run();
        } catch (RuntimeException fault) {
            Thread current = Thread.currentThread();
            current.getUncaughtExceptionHandler().uncaughtException(current, fault);
        }
    }

    private <T> void deliver(CompletableFuture<T> answer, T value, Throwable failure) {
        if (unanswered.remove(answer)) {
            tell(() -> settle(answer, value, failure));
        }
    }

    private void abandon(CompletableFuture<?> answer) {
        deliver(answer, null, new IllegalStateException("the client is closed"));
    }

    /** Closes every socket and fails every call that is still open. */
    void close() {
        closed = true;
        unanswered.forEach(this::abandon);
        thread.shutdown();
        sockets.forEach(this::closeSocket);
    }

    static <T> void settle(CompletableFuture<T> future, T value, Throwable failure) {
        if (failure == null) {
            future.complete(value);
        } else {
            future.completeExceptionally(cause(failure));
        }
    }

    /** A failure without the wrapper that a chain of futures puts round it. */
    static Throwable cause(Throwable failure) {
        return failure instanceof CompletionException ? failure.getCause() : failure;
    }
}
