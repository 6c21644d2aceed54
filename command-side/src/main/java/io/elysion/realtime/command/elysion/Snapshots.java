package io.elysion.realtime.command.elysion;

import io.elysion.realtime.command.http.CallRefusedException;
import io.elysion.realtime.shared.backend.BackendException;
import io.elysion.realtime.shared.backend.BackendRequest;
import io.elysion.realtime.shared.backend.BackendResponse;
import io.elysion.realtime.shared.board.Author;
import io.elysion.realtime.shared.crdt.PendingData;
import io.elysion.realtime.shared.crdt.Replica;
import io.elysion.realtime.shared.crdt.UnmergeableException;
import io.elysion.realtime.shared.crdt.Update;
import io.elysion.realtime.shared.elysion.BackendClient;
import io.elysion.realtime.shared.elysion.Restore;
import io.elysion.realtime.shared.limit.MemoryBudget;
import io.elysion.realtime.shared.limit.NoMemoryException;
import io.elysion.realtime.shared.limit.Reservation;
import io.elysion.realtime.shared.wire.MalformedException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The old states of a board that the business backend keeps. */
final class Snapshots {
    private static final Logger log = LoggerFactory.getLogger(Snapshots.class);

    private final @Nullable BackendClient backend;

    private final MemoryBudget memory;

    Snapshots(@Nullable BackendClient backend, MemoryBudget memory) {
        this.memory = memory;
        this.backend = backend;
    }

    Restore restoreOf(String board, String snapshotId, Author author, Duration timeout) {
        if (backend == null) {
            throw new CallRefusedException(404, "Boards are stored in SQL, so there are no snapshots");
        }
        try (Reservation work = memory.forWork(0)) {
            BackendResponse answer =
                    backend.send(BackendRequest.get("internal", "boards", board, "snapshots", snapshotId, "document")
                            .requestId(author.requestId())
                            .sizeCheck(work.asSizeCheck())
                            .timeout(timeout));
            return switch (answer.status()) {
                case 200 -> restoreOf(Update.scan(answer.body()), work);
                case 404, 410 -> throw new CallRefusedException(404, "No such snapshot");
                default -> throw unreadable(board, "the backend answered " + answer.status());
            };
        } catch (BackendException | MalformedException | UnmergeableException | NoMemoryException e) {
            throw unreadable(board, e.getMessage());
        }
    }

    private static Restore restoreOf(Update state, Reservation work) {
        work.asSizeCheck().admit(state.size(), state.inspectionBytes());
        try (Replica old = PendingData.loadWithout(state)) {
            work.growTo(state.size() + old.memoryBytes() + old.contentWorkBytes());
            return new Restore(old);
        }
    }

    private static CallRefusedException unreadable(String board, @Nullable String reason) {
        log.atError()
                .addKeyValue("boardId", board)
                .addKeyValue("reason", reason)
                .log("A snapshot could not be read");
        return new CallRefusedException(503, "The snapshot could not be read");
    }
}
