package io.elysion.realtime.command.board;

import io.elysion.realtime.command.door.Outcome;
import io.elysion.realtime.command.journal.Facilities;
import io.elysion.realtime.shared.board.Author;
import io.elysion.realtime.shared.board.Generation;
import io.elysion.realtime.shared.crdt.Change;
import io.elysion.realtime.shared.crdt.Inspection;
import io.elysion.realtime.shared.crdt.StateVector;
import io.elysion.realtime.shared.crdt.Update;
import io.elysion.realtime.shared.log.Edit;
import io.elysion.realtime.shared.log.Envelope;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Serves a board together with nodes of Elysion's Node.js service while one replaces the other. They keep no log: their
 * updates are taken like a client's, ours reach them as the envelopes of log entries, and {@code hello} and {@code
 * hello-ack}, which carry state vectors, fill the gaps in both directions.
 */
final class NodeJsPeers {
    static final String HELLO = "hello";
    static final String HELLO_ACK = "hello-ack";
    static final Set<String> TYPES = Set.of(Envelope.UPDATE, Envelope.RESET, HELLO, HELLO_ACK);

    private static final Duration HELLO_PAUSE = Duration.ofSeconds(1);

    private final LiveBoard board;
    private final Facilities facilities;
    /** The last update that had a gap. If its sender's {@code hello-ack} follows, it was all that the sender holds. */
    private @Nullable Unapplied unapplied;

    private record Unapplied(String from, Update update) {}

    private boolean haveSpoken;
    private boolean haveSpokenLately;
    private boolean isHelloScheduled;

    NodeJsPeers(LiveBoard board, Facilities facilities) {
        this.board = board;
        this.facilities = facilities;
    }

    void hear(String from, String type, byte[] data) {
        if (!haveSpoken) {
            holdOffCompaction();
        }
        haveSpoken = true;
        haveSpokenLately = true;
        if (!board.isLoaded()) {
            // The hello that follows the load makes up for it.
            return;
        }
        if (unapplied != null && unapplied.from().equals(from)) {
            Update answer = unapplied.update();
            unapplied = null;
            if (type.equals(HELLO_ACK)) {
                takeUpdate(from, board.replica().completePartOf(answer));
            }
        }
        switch (type) {
            case Envelope.UPDATE -> takeUpdate(from, Update.scan(data));
            case Envelope.RESET -> board.journal().requestReconcile();
            default -> answer(StateVector.scan(data), type.equals(HELLO));
        }
    }

    private void takeUpdate(String from, Update update) {
        if (isFromEarlierGeneration(update.clients())) {
            return;
        }
        Inspection inspection = board.replica().inspect(update);
        if (inspection instanceof Change change && Generation.isWrittenBy(change)) {
            board.journal().requestReconcile();
        } else if (inspection instanceof Change change && board.predatesRebuild(change)) {
            board.publish(Envelope.RESET, new byte[0]);
        } else if (board.intake().record(inspection, Edit.Kind.RELAYED, Author.SERVER, null)
                instanceof Outcome.HasGap) {
            unapplied = new Unapplied(from, update);
            if (!isHelloScheduled) {
                isHelloScheduled = true;
                board.sayHello();
                board.schedule(HELLO_PAUSE, () -> isHelloScheduled = false);
            }
        }
    }

    private void answer(StateVector held, boolean isHello) {
        if (!isFromEarlierGeneration(held.clients())) {
            board.publish(Envelope.UPDATE, board.replica().diff(held).bytes());
            if (isHello) {
                board.publish(HELLO_ACK, board.replica().stateVector().bytes());
            }
        }
    }

    private boolean isFromEarlierGeneration(Set<Long> clients) {
        boolean isStale = clients.stream().anyMatch(board::isRetired);
        if (isStale) {
            board.publish(Envelope.RESET, new byte[0]);
        }
        return isStale;
    }

    /** They cannot read from the stream what was too large to be published with its entry. */
    void pass(Edit edit) {
        if (haveSpoken) {
            board.publish(Envelope.UPDATE, edit.update());
        }
    }

    void tick() {
        if (haveSpokenLately) {
            haveSpokenLately = false;
            holdOffCompaction();
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void holdOffCompaction() {
        facilities.leases().doubt(board.id());
    }
}
