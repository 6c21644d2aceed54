package io.elysion.realtime.shared.crdt;

import io.elysion.realtime.shared.wire.Lib0Reader;
import io.elysion.realtime.shared.wire.MalformedException;

/** What a document may not exceed. Honest ones stay far below. */
final class Limits {

    /** Nested types are read and deleted by recursion, here and in clients. */
    static final int TYPE_DEPTH = 128;

    /** Every reader of a value recurses; Yjs overflows near 2,000 levels. */
    static final int VALUE_DEPTH = 256;

    /** Every state vector names each client. An address has 18 bits for its number. */
    static final int CLIENTS = 1 << 18;

    /** Structs and deleted ranges in one update. It is more than the largest document has, so that all can be loaded. */
    static final int STRUCTS = 1 << 26;

    private Limits() {}

    static int readClientCount(Lib0Reader in) {
        int count = in.readCount();
        if (count > CLIENTS) {
            throw new MalformedException("Too many clients");
        }
        return count;
    }

    /** Clocks are kept in 31 bits. */
    static int clock(long clock) {
        if (clock > Integer.MAX_VALUE) {
            throw new MalformedException("Clock too large");
        }
        return (int) clock;
    }

    static int length(long length) {
        if (length == 0) {
            throw new MalformedException("Zero length");
        }
        return clock(length);
    }
}
