package io.elysion.realtime.shared.crdt;

import io.elysion.realtime.shared.wire.Lib0Reader;
import io.elysion.realtime.shared.wire.MalformedException;

/** What a document may not exceed. Honest ones stay far below. */
final class Limits {

    /** yrs deletes nested types by recursion, and a stack overflow there ends the JVM. */
    static final int TYPE_DEPTH = 128;

    /** Every reader of a value recurses; Yjs overflows near 2,000 levels. */
    static final int VALUE_DEPTH = 256;

    /** A client takes six bytes to send, and hundreds to remember. */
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

    /** yrs wraps a clock that does not fit, and Yjs does not. */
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
