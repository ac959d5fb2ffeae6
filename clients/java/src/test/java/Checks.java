import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;

import gridwalk.Client;
import gridwalk.GridwalkException;
import gridwalk.v1.Status;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** What the tests share. */
final class Checks {
    private Checks() {}

    /** A client whose servers have the example's map. */
    static Client withMap(Client.Builder settings) {
        Client client = settings.build();
        client.loadMap(Chase.MAP, Chase.map()).join();
        return client;
    }

    static <T extends Throwable> T assertFails(Class<T> kind, CompletableFuture<?> call) {
        Throwable failure = assertThrows(CompletionException.class, call::join).getCause();
        return assertInstanceOf(kind, failure);
    }

    static void assertRefused(Status code, CompletableFuture<?> call) {
        assertEquals(code, assertFails(GridwalkException.class, call).code());
    }
}
