package io.elysion.realtime.projection.store;

import io.elysion.realtime.shared.board.Author;
import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.board.GenerationKey;
import io.elysion.realtime.shared.crdt.PendingData;
import io.elysion.realtime.shared.crdt.Replica;
import io.elysion.realtime.shared.crdt.UnmergeableException;
import io.elysion.realtime.shared.crdt.Update;
import io.elysion.realtime.shared.limit.SizeCheck;
import io.elysion.realtime.shared.port.Documents;
import io.elysion.realtime.shared.port.StoreException;
import io.elysion.realtime.shared.wire.MalformedException;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * How the boards of one namespace are kept.
 *
 * @param compactAboveBytes a larger board is rebuilt when nobody has it open; 0 for never
 * @param generationKey null if its documents are never rebuilt, which only clients that know generations survive
 * @param keepsDeleted whether the board of a name keeps its deleted content
 */
public record Storage(
        GuardedStore store,
        @Nullable GenerationKey generationKey,
        long compactAboveBytes,
        Predicate<String> keepsDeleted) {

    /** Reads a board from the store. The caller owns the replica. */
    public Documents.Stored read(BoardId board, Author cause, SizeCheck size) {
        return open(board, store.load(board, cause.requestId(), size).orElse(null), size);
    }

    /** A document that does not decode is a failure: serving an empty board in its place would overwrite it. */
    public Documents.Stored open(BoardId board, @Nullable StoredDocument document, SizeCheck size) {
        boolean keeps = keepsDeleted.test(board.name());
        if (document == null) {
            return new Documents.Stored(new Replica(keeps), GenerationKey.FIRST, StoredDocument.NO_VERSION, null);
        }
        try {
            Update state = Update.scan(document.state());
            size.admit(state.size(), state.inspectionBytes());
            Replica replica = PendingData.loadWithout(state, keeps);
            return new Documents.Stored(
                    replica,
                    generationKey == null ? GenerationKey.FIRST : generationKey.generationOf(replica),
                    document.version(),
                    document.savedAt());
        } catch (MalformedException | UnmergeableException e) {
            throw new StoreException("The stored document is not a valid Yjs state: " + e.getMessage(), e);
        }
    }
}
