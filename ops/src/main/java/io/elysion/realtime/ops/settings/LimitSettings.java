package io.elysion.realtime.ops.settings;

import io.elysion.realtime.command.socket.SocketLimits;

/** What one node takes on. The defaults follow the heap, which the launcher sets to 60% of the machine's memory. */
public record LimitSettings(long memoryBudgetBytes, long bufferBytes, SocketLimits sockets) {
    private static final long MIN_BUDGET_BYTES = 16L << 20;

    /** Room for a message of 16 MiB, which every node takes. */
    private static final long MIN_BUFFER_BYTES = 20L << 20;

    private static final int HEAP_BYTES_PER_SOCKET = 52 << 10;

    static LimitSettings read(Variables variables) {
        long heap = Runtime.getRuntime().maxMemory();
        long budget = variables.number("MEMORY_BUDGET_BYTES", 0, 0, 1L << 40);
        if (budget != 0 && budget < MIN_BUDGET_BYTES) {
            variables.problem("MEMORY_BUDGET_BYTES", "must be 0 or at least " + MIN_BUDGET_BYTES);
        }
        int sockets = variables.integer("MAX_SOCKETS", 0, 0, 10_000_000);
        // Documents are on the heap, so a budget beyond it would end the node where it should refuse a board.
        long total = Math.min(budget != 0 ? budget : Long.MAX_VALUE, heap / 3 * 2);
        return new LimitSettings(
                total,
                Math.max(MIN_BUFFER_BYTES, total / 6),
                new SocketLimits(
                        sockets != 0 ? sockets : (int) (heap / HEAP_BYTES_PER_SOCKET),
                        variables.integer("SOCKET_MAX_MESSAGES_PER_SECOND", 5000, 1, 1_000_000_000),
                        variables.number("SOCKET_MAX_BYTES_PER_SECOND", 16L << 20, 1024, 1L << 40)));
    }
}
