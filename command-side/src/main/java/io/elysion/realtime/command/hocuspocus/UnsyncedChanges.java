package io.elysion.realtime.command.hocuspocus;

import io.elysion.realtime.command.session.Acknowledgements;
import io.elysion.realtime.shared.crdt.StateVector;
import io.elysion.realtime.shared.wire.Lib0Reader;
import io.elysion.realtime.shared.wire.Message;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * Follows one provider's {@code unsyncedChanges}, so that it gets exactly the acknowledgements that take it to 0.
 *
 * <p>A provider sets the number to 1 when it sends a sync request, adds 1 for each update, and subtracts 1 for each
 * acknowledgement. One too many would take it to 0 while an edit is not yet logged. So these earn none: updates from before
 * the last sync request, and sync replies after the first.
 */
final class UnsyncedChanges implements Acknowledgements {
    /** For each sync message that the board has yet to report, whether it may come from the provider's offline queue. */
    private final Queue<Boolean> mayBeQueued = new ConcurrentLinkedQueue<>();

    /** What the provider held at its last sync request. */
    private @Nullable StateVector held;

    private boolean awaitsSyncReply = true;

    /** Updates that the provider has counted and the document has not taken. The next sync reply brings them again. */
    private int owed;

    /** Any thread. Called for each sync message, in order, before the board gets it. */
    void expect(boolean mayBeOld) {
        mayBeQueued.add(mayBeOld);
    }

    @Override
    public boolean syncRequested(StateVector now) {
        if (mayBeQueued.remove() && held != null) {
            return false;
        }
        held = now;
        owed = 0;
        awaitsSyncReply = true;
        return true;
    }

    @Override
    public int taken(Message.Edit edit) {
        boolean mayBeOld = mayBeQueued.remove();
        if (!edit.isSyncReply()) {
            return wasCounted(edit.update(), mayBeOld) ? 1 : 0;
        }
        int earned = owed + (awaitsSyncReply ? 1 : 0);
        owed = 0;
        awaitsSyncReply = false;
        return earned;
    }

    @Override
    public void notTaken(Message.Edit edit) {
        boolean mayBeOld = mayBeQueued.remove();
        if (!edit.isSyncReply() && wasCounted(edit.update(), mayBeOld)) {
            owed++;
        }
    }

    /**
     * Whether the update was made after the last sync request. An older one comes late from the offline queue, or after
     * version 4's {@code flushDelay}. Its head tells: the count of clients, and the first one's count of structs, id and clock.
     */
    private boolean wasCounted(byte[] update, boolean mayBeOld) {
        Lib0Reader head = new Lib0Reader(update);
        if (held == null || head.readVarUint() == 0) {
            // A deletion has no clock, so one that may be old is treated as old. The provider's count may then stay
            // too high, which is safer than reporting an edit as synced too early.
            return !mayBeOld;
        }
        head.readVarUint();
        long client = head.readVarUint();
        return head.readVarUint() >= held.clock(client);
    }

    @Override
    public byte[] acknowledgement() {
        return ServerFrames.APPLIED;
    }

    @Override
    public byte[] refusal() {
        return ServerFrames.REFUSED;
    }
}
