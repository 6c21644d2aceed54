package io.elysion.realtime.command.session;

import io.elysion.realtime.shared.board.Author;
import io.elysion.realtime.shared.crdt.StateVector;
import io.elysion.realtime.shared.wire.Message;
import org.jspecify.annotations.Nullable;

/**
 * A protocol's rules for one admitted client: who it is, what it may do, and how things are said to it. The board calls
 * it on the board's thread, so no method may block.
 */
public interface SessionPolicy {

    Author author();

    /** Whether it may bring edits made offline. If so, it is not told "saved" before its sync reply has arrived. */
    boolean mayEdit();

    /** Whether its own updates are sent back to it. */
    default boolean echoesUpdates() {
        return false;
    }

    /** Why it may not enter the loaded board, or null. */
    default @Nullable CloseReason refusalAtEntry(BoardView board) {
        return null;
    }

    /** Why a client that holds this state may not sync, or null. */
    default @Nullable CloseReason refusalToSync(StateVector held, BoardView board) {
        return null;
    }

    /** Decides on an update by its size alone, before it is scanned. */
    default Verdict screen(int bytes, boolean isSyncReply) {
        return Verdict.ACCEPT;
    }

    /** Decides on a well-formed update. Accepting an incomplete one makes the core ask the client for what is missing. */
    Verdict judge(Submission submission, BoardView board);

    CloseReason closeFor(CloseCause cause);

    /** Called when the board is full and an accepted update is turned down. Returns what to tell the client. */
    default byte @Nullable [] boardIsFull(boolean untilSaved) {
        return null;
    }

    /** Null for a client that is not told. */
    default byte @Nullable [] saveStateFrame(SaveState state) {
        return null;
    }

    /** What others see of an awareness state, which is valid JSON and not {@code null}. */
    default String presentedAs(String state) {
        return state;
    }

    /** A message of a type that the core does not know. May throw {@link MalformedException}. */
    default void onOtherMessage(Message.Other message) {}
}
