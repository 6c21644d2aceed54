package io.elysion.realtime.command.session;

import io.elysion.realtime.shared.crdt.StateVector;
import java.util.concurrent.CompletionStage;

/** What became of an update. */
public sealed interface Outcome {

    record Applied() implements Outcome {}

    record NothingNew() implements Outcome {}

    /** It depends on edits that the board does not have. The board has them once it has reached {@code clocks}. */
    record HasGap(StateVector clocks) implements Outcome {}

    /**
     * @param untilSaved whether only the unsaved log is full: a socket is then asked for its edits again after a save
     * @param reason names the limit and its setting, in few enough words for a close frame
     */
    record BoardFull(boolean untilSaved, String reason) implements Outcome {}

    record Dropped() implements Outcome {}

    /** It was not applied. The client is asked for its edits again once {@code settled} completes. */
    record Deferred(CompletionStage<?> settled) implements Outcome {}

    /** Malformed, or against a rule for which a socket is closed. */
    record Rejected(CloseReason reason, String detail) implements Outcome {}
}
