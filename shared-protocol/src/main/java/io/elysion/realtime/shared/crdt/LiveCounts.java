package io.elysion.realtime.shared.crdt;

/**
 * How many live clocks lie directly in each nested type. Whoever deletes a type lists all that they see in it, so the
 * document is searched for the rest only when this count says that there is some.
 */
final class LiveCounts {
    private static final long ADDRESS = (1L << Clients.ADDRESS_BITS) - 1;

    /** A count that gets here stays here. */
    private static final long MANY = -1L >>> Clients.ADDRESS_BITS;

    /** Each entry is a type's address plus one, below its count. */
    private final LongTable table =
            new LongTable(entry -> LongTable.hash(entry & ADDRESS), entry -> entry >>> Clients.ADDRESS_BITS > 0);

    void add(long type, long clocks) {
        long count = countOf(type);
        long sum = count == MANY ? MANY : Math.min(MANY, count + clocks);
        table.put(
                LongTable.hash(type + 1),
                entry -> (entry & ADDRESS) == type + 1,
                sum << Clients.ADDRESS_BITS | (type + 1));
    }

    boolean mayHoldLive(long type) {
        return countOf(type) > 0;
    }

    LongTable table() {
        return table;
    }

    private long countOf(long type) {
        return table.get(LongTable.hash(type + 1), entry -> (entry & ADDRESS) == type + 1) >>> Clients.ADDRESS_BITS;
    }
}
