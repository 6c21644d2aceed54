package io.elysion.realtime.command.board;

import io.elysion.realtime.command.journal.Journal;
import io.elysion.realtime.command.mailbox.Mailbox;
import io.elysion.realtime.shared.fleet.Fleet;
import java.time.Duration;

/**
 * A node without Redis saves straight to the store, and if it then ends, the log never hears of those edits. So for as
 * long as the fleet remembers an outage, a board reads the store again: after a join, and otherwise at doubling intervals.
 */
final class StoreWatch {
    private final Fleet fleet;
    private final Mailbox mailbox;
    private long readAt;
    private boolean isWanted;
    private boolean isReading;

    StoreWatch(Fleet fleet, Mailbox mailbox) {
        this.fleet = fleet;
        this.mailbox = mailbox;
        this.readAt = mailbox.nanos();
    }

    void noteJoiner() {
        isWanted = true;
    }

    void readIfDue(Journal journal) {
        Duration sinceOutage = fleet.sinceLastOutage().orElse(null);
        if (sinceOutage == null || isReading || !(isWanted || mailbox.nanos() - readAt >= sinceOutage.toNanos() / 2)) {
            return;
        }
        isWanted = false;
        isReading = true;
        readAt = mailbox.nanos();
        journal.readStore(wasRead -> {
            isReading = false;
            isWanted |= !wasRead;
        });
    }
}
