package io.elysion.realtime.command.board;

import io.elysion.realtime.command.commit.Committer;
import io.elysion.realtime.command.commit.Recipient;
import io.elysion.realtime.command.commit.Reply;
import io.elysion.realtime.command.commit.Result;
import io.elysion.realtime.command.journal.LiveDocument;
import io.elysion.realtime.command.mailbox.Mailbox;
import io.elysion.realtime.shared.crdt.StateVector;
import io.elysion.realtime.shared.wire.Frames;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sends a client sync step 1, whose answer brings whatever the client holds and the board lacks. One is out at a time. */
final class SyncRequests {
    private static final Duration FIRST_PAUSE = Duration.ofMillis(250);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(8);
    private static final Duration ANSWER_DEADLINE = Duration.ofMinutes(1);

    private final LiveDocument document;
    private final Committer committer;
    private final Recipient recipient;
    private final Mailbox mailbox;

    /** The clocks of an update that came after a gap. The client's next sync reply must take the board that far. */
    private @Nullable StateVector expected;

    private Duration pause = FIRST_PAUSE;
    private long sentAt;
    private int answers;
    private boolean isOut;
    private boolean isWantedAgain;
    private int sent;

    SyncRequests(LiveDocument document, Committer committer, Recipient recipient, Mailbox mailbox) {
        this.document = document;
        this.committer = committer;
        this.recipient = recipient;
        this.mailbox = mailbox;
    }

    /** While the last request's answer has not been taken, the next waits, for twice as long each time. */
    void send() {
        Duration left = pause.minusNanos(mailbox.nanos() - sentAt);
        if (!isOut || (!isWantedAgain && !left.isPositive())) {
            sendNow();
        } else if (!isWantedAgain) {
            isWantedAgain = true;
            int request = sent;
            mailbox.schedule(left, () -> {
                if (request == sent && isWantedAgain) {
                    pause = Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE));
                    sendNow();
                }
            });
        }
    }

    private void sendNow() {
        isOut = true;
        isWantedAgain = false;
        sent++;
        sentAt = mailbox.nanos();
        committer.commit(Result.of(new Reply.Send(
                recipient, Frames.syncStep1(document.replica().stateVector().bytes()))));
    }

    /** Asks for what an update with a gap builds on. No later edit of that client can be applied without it. */
    void askToFillGap(StateVector clocks, Runnable ifUnanswered) {
        if (expected == null) {
            expected = clocks;
            int answersSoFar = answers;
            mailbox.schedule(ANSWER_DEADLINE, () -> {
                if (answers == answersSoFar) {
                    ifUnanswered.run();
                }
            });
        }
        send();
    }

    /** Notes a sync reply. Returns whether no gap is left. */
    boolean answered() {
        answers++;
        boolean isFilled = expected == null || document.replica().stateVector().covers(expected);
        expected = null;
        return isFilled;
    }

    /** The client's answer was taken, or the client is gone. */
    void settle() {
        isOut = false;
        isWantedAgain = false;
    }
}
