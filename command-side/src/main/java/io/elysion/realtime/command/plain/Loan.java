package io.elysion.realtime.command.plain;

import io.elysion.realtime.command.http.CallRefusedException;
import io.elysion.realtime.command.socket.ByteBudget;

/** The share of the node's byte budget that one HTTP call holds. */
final class Loan implements AutoCloseable {
    private final ByteBudget budget;
    private long bytes;

    Loan(ByteBudget budget) {
        this.budget = budget;
    }

    void extendBy(int more) {
        bytes += more;
        if (!budget.take(more)) {
            throw new CallRefusedException(503, PlainClose.BUSY.text());
        }
    }

    @Override
    public void close() {
        budget.giveBack(bytes);
    }
}
