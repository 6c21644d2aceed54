package io.elysion.realtime.command.board;

import io.elysion.realtime.command.document.BoardPolicy;
import io.elysion.realtime.command.journal.LiveDocument;
import io.elysion.realtime.command.session.Outcome;
import io.elysion.realtime.shared.crdt.Change;
import io.elysion.realtime.shared.crdt.Cost;
import io.elysion.realtime.shared.limit.Limit;
import io.elysion.realtime.shared.limit.MemoryAccount;
import io.elysion.realtime.shared.limit.MemoryBudget;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Tells whether a board and its node have room for a change, and counts each limit that says no. */
final class CapacityCheck {
    private final BoardPolicy policy;
    private final LiveDocument document;
    private final LongSupplier unsavedBytes;
    private final MemoryAccount memory;
    private final MemoryBudget budget;

    CapacityCheck(BoardPolicy policy, LiveDocument document, LongSupplier unsavedBytes, MemoryAccount memory) {
        this.policy = policy;
        this.document = document;
        this.unsavedBytes = unsavedBytes;
        this.memory = memory;
        this.budget = memory.budget();
    }

    /** An update with more structs would not fit an empty board, so it is refused before it is scanned to its end. */
    int maxStructs() {
        return (int) (budget.share() / Cost.STRUCT_BYTES);
    }

    Outcome.BoardFull tooManyStructs() {
        budget.hits().count(Limit.BOARD_MEMORY);
        return new Outcome.BoardFull(false);
    }

    /** Runs the inspection of a very large update, unless the node is busy with as many as its heap allows. */
    <T> Optional<T> whileHeavy(Supplier<T> inspection) {
        if (!budget.heavyUpdates().tryAcquire()) {
            budget.hits().count(Limit.NODE_MEMORY);
            return Optional.empty();
        }
        try {
            return Optional.of(inspection.get());
        } finally {
            budget.heavyUpdates().release();
        }
    }

    boolean isLogFull() {
        return unsavedBytes.getAsLong() >= policy.maxUnsavedBytes();
    }

    /** Null if the change fits. Deleting is how people make room, so it is allowed on a full document. */
    Outcome.@Nullable BoardFull fullFor(Change change) {
        if (isLogFull()) {
            budget.hits().count(Limit.UNSAVED_LOG);
            return new Outcome.BoardFull(true);
        }
        boolean onlyDeletes = change.newBytes() == 0;
        if (!onlyDeletes && !document.hasRoomFor(change, policy.maxDocumentBytes())) {
            return new Outcome.BoardFull(false);
        }
        long maxMemory = budget.share() + (onlyDeletes ? budget.share() / 32 : 0);
        return change.cost().memoryBytes() == 0 || memoryAfter(change) <= maxMemory ? null : tooManyStructs();
    }

    boolean reserveMemoryFor(Change change) {
        return change.cost().memoryBytes() == 0 || memory.tryGrowTo(memoryAfter(change));
    }

    private long memoryAfter(Change change) {
        return document.replica().memoryBytes() + change.cost().memoryBytes();
    }
}
