package io.elysion.realtime.projection.inspect;

import io.elysion.realtime.shared.crdt.Replica;
import io.elysion.realtime.shared.limit.MemoryAccount;
import io.elysion.realtime.shared.limit.MemoryBudget;
import io.elysion.realtime.shared.limit.NoMemoryException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Charges the copies of a board that the console makes to its node's memory budget. A command has the process to itself. */
final class ReplicaMemory implements AutoCloseable {
    private final @Nullable MemoryAccount account;

    ReplicaMemory(@Nullable MemoryBudget budget) {
        account = budget == null ? null : budget.openAccount();
    }

    /** @throws NoMemoryException if the node has no room for the replica that the work loads */
    Replica load(Supplier<Replica> work) {
        if (account == null) {
            return work.get();
        }
        Replica replica = account.load(work);
        if (!account.settle(replica.memoryBytes())) {
            throw new NoMemoryException(replica.memoryBytes());
        }
        return replica;
    }

    /** @throws NoMemoryException if the node has no room */
    void reserve(long bytes) {
        if (account != null && !account.tryGrowTo(bytes)) {
            throw new NoMemoryException(bytes);
        }
    }

    void freed() {
        if (account != null) {
            account.settle(0);
        }
    }

    @Override
    public void close() {
        if (account != null) {
            account.close();
        }
    }
}
