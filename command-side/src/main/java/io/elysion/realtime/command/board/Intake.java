package io.elysion.realtime.command.board;

import io.elysion.realtime.command.door.BoardEndedException;
import io.elysion.realtime.command.door.BoardFullException;
import io.elysion.realtime.command.door.BoardPolicy;
import io.elysion.realtime.command.door.BoardView;
import io.elysion.realtime.command.door.Ending;
import io.elysion.realtime.command.door.Outcome;
import io.elysion.realtime.command.door.Submission;
import io.elysion.realtime.command.door.Verdict;
import io.elysion.realtime.command.door.Visitor;
import io.elysion.realtime.command.journal.ExclusiveEdit;
import io.elysion.realtime.command.journal.Journal;
import io.elysion.realtime.command.journal.LiveDocument;
import io.elysion.realtime.shared.board.Author;
import io.elysion.realtime.shared.crdt.Change;
import io.elysion.realtime.shared.crdt.Cost;
import io.elysion.realtime.shared.crdt.DeletedContent;
import io.elysion.realtime.shared.crdt.Incomplete;
import io.elysion.realtime.shared.crdt.Inspection;
import io.elysion.realtime.shared.crdt.Invalid;
import io.elysion.realtime.shared.crdt.TooManyStructsException;
import io.elysion.realtime.shared.crdt.Unchanged;
import io.elysion.realtime.shared.crdt.Update;
import io.elysion.realtime.shared.limit.Limit;
import io.elysion.realtime.shared.limit.MemoryBudget;
import io.elysion.realtime.shared.log.Edit;
import io.elysion.realtime.shared.wire.MalformedException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The way of every update into a board: scan, check that it is complete, rules, apply, log, and only then fan out. */
final class Intake {
    private static final Outcome APPLIED = new Outcome.Applied();
    private static final Outcome NOTHING_NEW = new Outcome.NothingNew();

    private static final int HEAVY_STRUCTS = 50_000;

    private final LiveBoard board;
    private final BoardPolicy policy;
    private final LiveDocument document;
    private final Journal journal;

    private final MemoryBudget budget;

    Intake(LiveBoard board, BoardPolicy policy, LiveDocument document, Journal journal) {
        this.board = board;
        this.policy = policy;
        this.document = document;
        this.journal = journal;

        this.budget = journal.memory().budget();
    }

    /** A client's update. {@code sender} is null if it came without a socket. */
    Outcome take(Visitor visitor, @Nullable Guest sender, byte[] bytes, boolean isSyncReply) {
        Outcome refusal = refusalOf(visitor.screen(bytes.length, isSyncReply));
        if (refusal != null) {
            return refusal;
        }
        Update update;
        try {
            update = DeletedContent.leftOutOf(Update.scan(bytes, (int) (budget.share() / Cost.STRUCT_BYTES)));
        } catch (TooManyStructsException e) {
            return fullAt(Limit.BOARD_MEMORY);
        } catch (MalformedException e) {
            return new Outcome.Rejected(visitor.closeFor(Ending.MALFORMED), String.valueOf(e.getMessage()));
        }
        if (update.structs() < HEAVY_STRUCTS) {
            return take(visitor, sender, update, isSyncReply);
        }
        if (!budget.heavyUpdates().tryAcquire()) {
            budget.hits().count(Limit.NODE_MEMORY);
            return tryLater(visitor, sender);
        }
        try {
            return take(visitor, sender, update, isSyncReply);
        } finally {
            budget.heavyUpdates().release();
        }
    }

    private Outcome take(Visitor visitor, @Nullable Guest sender, Update sent, boolean isSyncReply) {
        Update update = sent;
        Inspection inspection = document.replica().inspect(update);
        if (isSyncReply && inspection instanceof Incomplete) {
            // The client has sent all that it holds, so asking again would bring the same pending data.
            update = document.replica().completePartOf(sent);
            inspection = document.replica().inspect(update);
        }
        if (inspection instanceof Invalid invalid) {
            return new Outcome.Rejected(visitor.closeFor(Ending.MALFORMED), invalid.reason());
        }
        Outcome refusal = refusalOf(visitor.judge(new Submission(update, inspection, isSyncReply), board));
        if (refusal == null && inspection instanceof Change change) {
            refusal = lackOfRoom(change, visitor, sender);
        }
        if (refusal != null) {
            return refusal;
        }
        if (inspection instanceof Incomplete && sender != null) {
            sender.owes(update.clocksReached());
        }
        boolean mayPassOn = isSyncReply
                && sender != null
                && inspection instanceof Change change
                && !sender.seat().mayOwn(change.writers());
        return record(
                inspection,
                mayPassOn ? Edit.Kind.SYNCED : Edit.Kind.EDIT,
                visitor.author(),
                policy.echoesUpdates() ? null : sender);
    }

    /** An edit of the server's own. No door's rules apply to it, but the limits do. */
    Outcome takeOwn(Author author, @Nullable Update update) {
        if (update == null) {
            return NOTHING_NEW;
        }
        Inspection inspection = document.replica().inspect(update);
        if (inspection instanceof Change change && change.newBytes() > 0) {
            Outcome.BoardFull full = fullFor(change);
            if (full != null) {
                throw new BoardFullException(full.untilSaved());
            }
            if (!journal.memory().tryGrowTo(memoryAfter(change.cost()))) {
                throw new BoardEndedException(Ending.NO_MEMORY);
            }
        }
        return record(inspection, Edit.Kind.SERVER, author, null);
    }

    CompletableFuture<Outcome> takeExclusively(Author author, Function<BoardView, @Nullable Update> editor) {
        CompletableFuture<Boolean> made = new CompletableFuture<>();
        journal.recordExclusively(new ExclusiveEdit(author, () -> editor.apply(board), made));
        return made.thenApply(wasMade -> wasMade ? APPLIED : NOTHING_NEW);
    }

    private static @Nullable Outcome refusalOf(Verdict verdict) {
        return switch (verdict) {
            case Verdict.Accept accept -> null;
            case Verdict.Drop drop -> new Outcome.Dropped();
            case Verdict.Close close ->
                new Outcome.Rejected(close.reason(), close.reason().text());
        };
    }

    private @Nullable Outcome lackOfRoom(Change change, Visitor visitor, @Nullable Guest sender) {
        Outcome full = fullFor(change);
        if (full != null) {
            return full;
        }
        Cost cost = change.cost();
        if (cost.takesTooLong(document.replica().memoryBytes())) {
            budget.hits().count(Limit.UPDATE_EFFORT);
            return new Outcome.Rejected(visitor.closeFor(Ending.MALFORMED), "The update would take too long to apply");
        }
        return cost.memoryBytes() == 0 || journal.memory().tryGrowTo(memoryAfter(cost))
                ? null
                : tryLater(visitor, sender);
    }

    /** Deleting is how people make room, so it is allowed on a full document. */
    private Outcome.@Nullable BoardFull fullFor(Change change) {
        if (isLogFull()) {
            budget.hits().count(Limit.UNSAVED_LOG);
            return new Outcome.BoardFull(true);
        }
        boolean onlyDeletes = change.newBytes() == 0;
        if (!onlyDeletes && !document.hasRoomFor(change, policy.maxDocumentBytes())) {
            return new Outcome.BoardFull(false);
        }
        Cost cost = change.cost();
        boolean fits = cost.memoryBytes() == 0
                || memoryAfter(cost) <= budget.share() + (onlyDeletes ? budget.share() / 32 : 0);
        return fits ? null : fullAt(Limit.BOARD_MEMORY);
    }

    private long memoryAfter(Cost cost) {
        return document.replica().memoryBytes() + cost.memoryBytes();
    }

    boolean isLogFull() {
        return journal.unsavedBytes() >= policy.maxUnsavedBytes();
    }

    private Outcome.BoardFull fullAt(Limit limit) {
        budget.hits().count(limit);
        return new Outcome.BoardFull(false);
    }

    /** The node is short of memory, not the board. The client keeps its edit, and brings it again when it reconnects. */
    private static Outcome tryLater(Visitor visitor, @Nullable Guest sender) {
        if (sender == null) {
            throw new BoardEndedException(Ending.NO_MEMORY);
        }
        return new Outcome.Rejected(visitor.closeFor(Ending.NO_MEMORY), "The node is short of memory");
    }

    Outcome record(Inspection inspection, Edit.Kind kind, Author author, @Nullable Guest except) {
        return switch (inspection) {
            case Unchanged unchanged -> NOTHING_NEW;
            case Incomplete incomplete -> new Outcome.HasGap();
            case Invalid invalid -> throw new MalformedException(invalid.reason());
            case Change change -> {
                board.fanOut(journal.record(change, kind, author), except);
                yield APPLIED;
            }
        };
    }
}
