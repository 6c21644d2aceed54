package io.elysion.realtime.command.http;

import io.elysion.realtime.command.document.BoardHandle;
import io.elysion.realtime.command.session.BoardFullException;
import io.elysion.realtime.shared.limit.NoMemoryException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Lets an HTTP call wait for its board. */
public final class HttpCalls {
    private static final Logger log = LoggerFactory.getLogger(HttpCalls.class);

    private HttpCalls() {}

    /** @throws CallRefusedException with 503 if the result fails or is late. The work may still take effect. */
    public static <T> T await(BoardHandle board, CompletableFuture<T> result, Duration deadline) {
        try {
            return result.copy()
                    .orTimeout(deadline.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof BoardFullException full) {
                throw new CallRefusedException(full.untilSaved() ? 503 : 413, String.valueOf(full.getMessage()));
            }
            if (e.getCause() instanceof NoMemoryException noMemory) {
                throw new CallRefusedException(503, String.valueOf(noMemory.getMessage()));
            }
            log.atWarn()
                    .addKeyValue("boardId", board.id().name())
                    .addKeyValue("reason", String.valueOf(e.getCause()))
                    .log("A call to a board failed");
            throw new CallRefusedException(503, "The board could not be loaded or saved");
        }
    }
}
