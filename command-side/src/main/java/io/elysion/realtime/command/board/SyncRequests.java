package io.elysion.realtime.command.board;

import io.elysion.realtime.command.door.Ending;
import io.elysion.realtime.shared.crdt.StateVector;
import io.elysion.realtime.shared.wire.Frames;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sends a guest sync step 1, whose answer brings whatever it holds and the board lacks. One is out at a time. */
final class SyncRequests {

    private static final Duration FIRST_PAUSE = Duration.ofMillis(250);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(8);

    private static final Duration ANSWER_DEADLINE = Duration.ofMinutes(1);

    private final LiveBoard board;
    private final Guest guest;
    /** What the client has sent after a gap. Its next sync reply must bring that. */
    private @Nullable StateVector owed;

    private boolean isOut;
    private boolean isWantedAgain;
    private int sent;
    private int answers;
    private Duration pause = FIRST_PAUSE;

    SyncRequests(LiveBoard board, Guest guest) {
        this.board = board;
        this.guest = guest;
    }

    void send() {
        if (isOut) {
            isWantedAgain = true;
            return;
        }
        isOut = true;
        isWantedAgain = false;
        byte[] frame = Frames.syncStep1(board.replica().stateVector().bytes());
        board.journal().whenLogged(() -> guest.send(frame));
        int request = ++sent;
        board.schedule(pause, () -> {
            if (request == sent && isOut) {
                isOut = false;
                if (isWantedAgain) {
                    pause = Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE));
                    send();
                }
            }
        });
    }

    /** Closes the socket unless a sync reply comes in time, since none of its later edits could be applied. */
    void expect(StateVector clocks) {
        if (owed == null) {
            owed = clocks;
            int answersSoFar = answers;
            board.schedule(ANSWER_DEADLINE, () -> {
                if (answers == answersSoFar) {
                    guest.end(Ending.OUT_OF_SYNC);
                }
            });
        }
    }

    /** Notes a sync reply. Returns whether the board now has what the guest owed. */
    boolean answered() {
        answers++;
        boolean isPaid = owed == null || board.replica().stateVector().covers(owed);
        owed = null;
        return isPaid;
    }

    /** The guest's answer was taken, or it is gone. */
    void settle() {
        isOut = false;
        isWantedAgain = false;
    }
}
