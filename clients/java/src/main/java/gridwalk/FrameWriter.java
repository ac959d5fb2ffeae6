package gridwalk;

import gridwalk.v1.Request;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Writes requests to a blocking socket without blocking the event loop.
 *
 * <p>While the unanswered requests fit in the socket's send buffer, a write cannot block, and the
 * event loop does it. That saves waking a thread. Larger writes go to the writer thread.
 */
final class FrameWriter {
    private final Loop loop;
    /** Requests that are sent together share one write. */
    private final ByteArrayOutputStream batch = new ByteArrayOutputStream();
    private final Queue<Integer> unansweredSizes = new ArrayDeque<>();
    private long unansweredBytes;

    private final BlockingQueue<byte[]> threadQueue = new LinkedBlockingQueue<>();
    /** The batches that the thread has not finished writing. */
    private final AtomicInteger threadBatchCount = new AtomicInteger();
    private volatile OutputStream output;
    /** Zero until {@link #output} is set. */
    private volatile int maxDirectBytes;

    FrameWriter(Loop loop) {
        this.loop = loop;
    }

    /** Any thread may call this, once. Interrupting the returned thread ends it. */
    Thread start(Socket socket) throws IOException {
        output = socket.getOutputStream();
        maxDirectBytes = socket.getSendBufferSize() / 2; // The rest is for the packets' overhead.
        Thread thread = Loop.daemon(this::writeQueuedBatches);
        thread.start();
        return thread;
    }

    void send(Request request) {
        if (batch.size() == 0) {
            loop.execute(this::flush);
        }
        byte[] body = request.toByteArray();
        batch.writeBytes(ByteBuffer.allocate(Integer.BYTES).putInt(body.length).array());
        batch.writeBytes(body);
        unansweredSizes.add(Integer.BYTES + body.length);
        unansweredBytes += Integer.BYTES + body.length;
    }

    void onResponse() {
        unansweredBytes -= Objects.requireNonNullElse(unansweredSizes.poll(), 0);
    }

    private void flush() {
        byte[] bytes = batch.toByteArray();
        batch.reset();
        if (unansweredBytes < maxDirectBytes && threadBatchCount.get() == 0) {
            write(bytes);
        } else {
            threadBatchCount.incrementAndGet();
            threadQueue.add(bytes);
        }
    }

    private void writeQueuedBatches() {
        try {
            while (true) {
                write(threadQueue.take());
                threadBatchCount.decrementAndGet();
            }
        } catch (InterruptedException ignored) {
            // The socket has closed.
        }
    }

    private void write(byte[] bytes) {
        try {
            output.write(bytes);
        } catch (IOException ignored) {
            // The reader reports the failure, after any last error that the server sent.
        }
    }
}
