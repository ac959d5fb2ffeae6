package gridwalk;

import gridwalk.v1.Request;
import gridwalk.v1.Response;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.ProtocolException;
import java.net.Socket;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;

/** One TCP or TLS socket and its frames, with a thread that connects and reads. */
final class FramedSocket {
    /** Is called on the event loop, and never after {@link #close}. */
    interface Handler {
        void onResponse(Response response);

        void onFailure(IOException cause);
    }

    private static final int MAX_FRAME_BYTES = 1 << 30;
    /** The first bytes of another protocol, such as a TLS alert, read as a far greater length. */
    private static final int MAX_FIRST_FRAME_BYTES = 1 << 16;
    private static final int BUFFER_BYTES = 1 << 16;

    private final Loop loop;
    private final Handler handler;
    private final Socket tcpSocket;
    private final FrameWriter writer;
    private boolean isClosed;

    /** {@code tls} is null for plain TCP. */
    FramedSocket(Loop loop, Endpoint endpoint, SSLContext tls, Handler handler) {
        this.loop = loop;
        this.handler = handler;
        tcpSocket = loop.openSocket();
        writer = new FrameWriter(loop);
        Loop.daemon(() -> run(endpoint, tls)).start();
    }

    void send(Request request) {
        writer.send(request);
    }

    void close() {
        isClosed = true;
        loop.closeSocket(tcpSocket);
    }

    private void run(Endpoint endpoint, SSLContext tls) {
        try {
            Socket socket = connect(endpoint, tls);
            Thread writerThread = writer.start(socket);
            try {
                readFrames(socket.getInputStream());
            } finally {
                writerThread.interrupt();
            }
        } catch (EOFException endOfStream) {
            deliver(() -> handler.onFailure(new IOException("the server closed the connection")));
        } catch (IOException error) {
            deliver(() -> handler.onFailure(error));
        }
    }

    private Socket connect(Endpoint endpoint, SSLContext tls) throws IOException {
        tcpSocket.setTcpNoDelay(true);
        tcpSocket.connect(endpoint.resolve());
        if (tls == null) {
            return tcpSocket;
        }
        var socket = (SSLSocket) tls.getSocketFactory()
            .createSocket(tcpSocket, endpoint.host, endpoint.port, true);
        SSLParameters parameters = socket.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS"); // Verifies the host name.
        socket.setSSLParameters(parameters);
        socket.startHandshake();
        return socket;
    }

    private void readFrames(InputStream stream) throws IOException {
        var input = new DataInputStream(new BufferedInputStream(stream, BUFFER_BYTES));
        for (int maxBytes = MAX_FIRST_FRAME_BYTES;; maxBytes = MAX_FRAME_BYTES) {
            int length = input.readInt();
            if (length < 0 || length >= maxBytes) {
                throw new ProtocolException(
                    "invalid frame length " + length + ": check the port and tls");
            }
            byte[] body = new byte[length];
            input.readFully(body);
            Response response = Response.parseFrom(body);
            deliver(() -> {
                writer.onResponse();
                handler.onResponse(response);
            });
        }
    }

    private void deliver(Runnable callback) {
        loop.execute(() -> {
            if (!isClosed) {
                callback.run();
            }
        });
    }
}
