package io.elysion.realtime.shared.redis;

import io.elysion.realtime.shared.log.WriteBatching;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Remembers which connections have commands to write, while the threads that made them hold them back. */
final class HeldWrites implements WriteBatching {
    private final ThreadLocal<Boolean> isHolding = ThreadLocal.withInitial(() -> false);
    private final Set<Runnable> due = ConcurrentHashMap.newKeySet();

    /** @param flush writes all of a connection's commands, and is the same object each time */
    void flushUnlessHolding(Runnable flush) {
        if (isHolding.get()) {
            due.add(flush);
        } else {
            flush.run();
        }
    }

    <T> T leaveForNextWrite(Supplier<T> commands) {
        boolean wasHolding = isHolding.get();
        isHolding.set(true);
        try {
            return commands.get();
        } finally {
            isHolding.set(wasHolding);
        }
    }

    @Override
    public void holdCommands() {
        isHolding.set(true);
    }

    @Override
    public void sendHeldCommands() {
        isHolding.set(false);
        for (Runnable flush : List.copyOf(due)) {
            if (due.remove(flush)) {
                flush.run();
            }
        }
    }
}
