package io.elysion.realtime.shared.crdt;

import io.elysion.realtime.shared.wire.Lib0Reader;
import io.elysion.realtime.shared.wire.Lib0Writer;
import io.elysion.realtime.shared.wire.MalformedException;
import java.util.Arrays;
import java.util.Collections;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** How much of each client's writes someone has: a count of clients, and for each its id and next clock. */
public final class StateVector {

    public static final StateVector EMPTY = new StateVector(new TreeMap<>());

    private final NavigableMap<Long, Integer> clocks;
    private final byte[] bytes;

    StateVector(NavigableMap<Long, Integer> clocks) {
        this.clocks = clocks;
        Lib0Writer out = new Lib0Writer().writeVarUint(clocks.size());
        clocks.descendingMap()
                .forEach((client, clock) -> out.writeVarUint(client).writeVarUint(clock));
        bytes = out.toByteArray();
    }

    /** Throws {@link MalformedException} unless the bytes are one state vector. */
    public static StateVector scan(byte[] bytes) {
        Lib0Reader in = new Lib0Reader(bytes);
        NavigableMap<Long, Integer> clocks = new TreeMap<>();
        for (int clients = Limits.readClientCount(in); clients > 0; clients--) {
            if (clocks.put(in.readVarUint(), Limits.clock(in.readVarUint())) != null) {
                throw new MalformedException("Repeated client");
            }
        }
        in.expectEnd();
        clocks.values().removeIf(clock -> clock == 0);
        return new StateVector(clocks);
    }

    /** The encoding, which no one may change. */
    public byte[] bytes() {
        return bytes;
    }

    /** The client's next clock: 0 if nothing of it is known. */
    public long clock(long client) {
        return clocks.getOrDefault(client, 0);
    }

    public Set<Long> clients() {
        return Collections.unmodifiableSet(clocks.keySet());
    }

    /** Whether whoever has this has all that the other has. */
    public boolean covers(StateVector other) {
        return other.clocks.entrySet().stream().allMatch(entry -> clock(entry.getKey()) >= entry.getValue());
    }

    public boolean isEmpty() {
        return clocks.isEmpty();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof StateVector that && Arrays.equals(bytes, that.bytes);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(bytes);
    }

    @Override
    public String toString() {
        return clocks.toString();
    }
}
