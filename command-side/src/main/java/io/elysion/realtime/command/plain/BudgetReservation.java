package io.elysion.realtime.command.plain;

import io.elysion.realtime.command.http.CallRefusedException;
import io.elysion.realtime.command.socket.ByteBudget;

/** The part of the node's {@link ByteBudget} that one HTTP call holds, until it is closed. */
final class BudgetReservation implements AutoCloseable {
    private final ByteBudget budget;
    private long bytes;

    BudgetReservation(ByteBudget budget) {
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
