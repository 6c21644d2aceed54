package io.elysion.realtime.shared.crdt;

import java.util.Arrays;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * A document's clients and their clocks. They are numbered as they come, so that an id fits one {@code long}: its
 * <em>address</em>, which is the client's number and then 31 bits of clock.
 */
final class Clients {
    static final long NO_ADDRESS = -1;
    static final int ADDRESS_BITS = 49;

    private static final int CLOCK_BITS = 31;

    private long[] ids = new long[1];
    private int[] clocks = new int[1];
    private int count;

    /** Each entry is a client's number plus one. */
    private final LongTable numbers = new LongTable(entry -> LongTable.hash(ids[(int) entry - 1]), entry -> true);

    static int numberAt(long address) {
        return (int) (address >>> CLOCK_BITS);
    }

    static int clockAt(long address) {
        return (int) (address & Integer.MAX_VALUE);
    }

    static long address(int number, int clock) {
        return (long) number << CLOCK_BITS | clock;
    }

    int count() {
        return count;
    }

    /** 0 for an unknown client. */
    int clock(long client) {
        int number = numberOf(client);
        return number < 0 ? 0 : clocks[number];
    }

    /** The client must be known. */
    long address(long client, int clock) {
        return address(numberOf(client), clock);
    }

    long address(Id id) {
        return address(id.client(), id.clock());
    }

    long clientAt(long address) {
        return ids[numberAt(address)];
    }

    Id idAt(long address) {
        return new Id(clientAt(address), clockAt(address));
    }

    void advance(long client, int clock) {
        int number = numberOf(client);
        if (number < 0) {
            if (count == ids.length) {
                ids = Arrays.copyOf(ids, count + count / 4 + 1);
                clocks = Arrays.copyOf(clocks, ids.length);
            }
            number = count++;
            ids[number] = client;
            numbers.put(LongTable.hash(client), entry -> false, count);
        }
        clocks[number] = clock;
    }

    NavigableMap<Long, Integer> clocks() {
        NavigableMap<Long, Integer> all = new TreeMap<>();
        for (int number = 0; number < count; number++) {
            all.put(ids[number], clocks[number]);
        }
        return all;
    }

    long memoryBytes() {
        return (long) ids.length * (Long.BYTES + Integer.BYTES) + numbers.memoryBytes();
    }

    private int numberOf(long client) {
        return (int) numbers.get(LongTable.hash(client), entry -> ids[(int) entry - 1] == client) - 1;
    }
}
