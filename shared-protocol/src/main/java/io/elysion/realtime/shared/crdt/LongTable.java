package io.elysion.realtime.shared.crdt;

import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongPredicate;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;

/**
 * A hash table whose entries are single numbers other than 0, in 10 to 15 bytes each. An entry need not hold its key, so
 * the table's owner says what it hashes to, and whether it is the one that is sought.
 */
final class LongTable {
    static final long ABSENT = 0;

    /** Clients choose the keys, and must not be able to make them collide. */
    private static final long SEED = ThreadLocalRandom.current().nextLong();

    private final LongUnaryOperator hashOfEntry;
    private final LongPredicate isNeeded;
    private long[] slots = new long[2];
    private int count;
    private int stale;

    /** Entries that are no longer needed are dropped whenever the table is resized. */
    LongTable(LongUnaryOperator hashOfEntry, LongPredicate isNeeded) {
        this.hashOfEntry = hashOfEntry;
        this.isNeeded = isNeeded;
    }

    static long hash(long value) {
        long mixed = (value ^ SEED) * 0x9e3779b97f4a7c15L;
        mixed = (mixed ^ (mixed >>> 32)) * 0x9e3779b97f4a7c15L;
        return mixed ^ (mixed >>> 29);
    }

    long get(long hash, LongPredicate isSought) {
        return slots[slotOf(hash, isSought)];
    }

    /** Replaces the entry that is sought, or adds one. */
    void put(long hash, LongPredicate isSought, long entry) {
        int slot = slotOf(hash, isSought);
        count += slots[slot] == ABSENT ? 1 : 0;
        slots[slot] = entry;
        reserve(0);
    }

    void reserve(int more) {
        if (5L * (count + more) >= 4L * slots.length) {
            resize(more);
        }
    }

    /** Notes that about so many entries are no longer needed. */
    void noteStale(int entries) {
        stale += entries;
        if (stale > count / 8) {
            resize(0);
        }
    }

    LongStream entries() {
        return LongStream.of(slots).filter(entry -> entry != ABSENT && isNeeded.test(entry));
    }

    int count() {
        return count;
    }

    long memoryBytes() {
        return (long) Long.BYTES * slots.length;
    }

    private void resize(int more) {
        long[] needed = entries().toArray();
        count = needed.length;
        stale = 0;
        slots = new long[2 + count * 7 / 4 + more * 4 / 3];
        for (long entry : needed) {
            slots[slotOf(hashOfEntry.applyAsLong(entry), other -> false)] = entry;
        }
    }

    private int slotOf(long hash, LongPredicate isSought) {
        int slot = (int) (((hash >>> 32) * slots.length) >>> 32);
        while (slots[slot] != ABSENT && !isSought.test(slots[slot])) {
            slot = slot + 1 == slots.length ? 0 : slot + 1;
        }
        return slot;
    }
}
