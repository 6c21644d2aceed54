package io.elysion.realtime.command.plain;

import io.elysion.realtime.command.session.BoardView;
import io.elysion.realtime.command.session.CloseCause;
import io.elysion.realtime.command.session.CloseReason;
import io.elysion.realtime.command.session.Outcome;
import io.elysion.realtime.command.session.SaveState;
import io.elysion.realtime.command.session.SaveStateFrame;
import io.elysion.realtime.command.session.SessionPolicy;
import io.elysion.realtime.command.session.Submission;
import io.elysion.realtime.command.session.Verdict;
import io.elysion.realtime.shared.board.Author;
import io.elysion.realtime.shared.crdt.Unchanged;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Anyone but a viewer may write anything. A viewer is not closed for trying, since editors such as ProseMirror write
 * an empty paragraph just by being opened.
 *
 * @param whenFull is told when an update is turned down for lack of room
 */
record PlainSessionPolicy(Author author, boolean mayEdit, boolean wantsSaveState, Consumer<Outcome.BoardFull> whenFull)
        implements SessionPolicy {

    @Override
    public Verdict judge(Submission submission, BoardView board) {
        return mayEdit || submission.inspection() instanceof Unchanged ? Verdict.ACCEPT : Verdict.DROP;
    }

    @Override
    public CloseReason closeFor(CloseCause cause) {
        return PlainClose.of(cause);
    }

    @Override
    public byte @Nullable [] boardIsFull(Outcome.BoardFull full) {
        whenFull.accept(full);
        return null;
    }

    @Override
    public byte @Nullable [] saveStateFrame(SaveState state) {
        return wantsSaveState ? SaveStateFrame.of(state) : null;
    }
}
