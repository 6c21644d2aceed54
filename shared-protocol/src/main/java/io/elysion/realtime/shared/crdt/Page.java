package io.elysion.realtime.shared.crdt;

import io.elysion.realtime.shared.wire.Lib0Reader;
import io.elysion.realtime.shared.wire.Lib0Writer;
import java.util.List;
import java.util.function.Consumer;

/**
 * Consecutive {@link Stored} structs in one array, which never changes. Each is written as:
 *
 * <pre>
 * flags    see the constants
 * length   its clocks
 * size     the bytes of all that follows
 * owner    if nested: client number, clock
 * anchor   unless it is its own: client number, clock
 * depth    if at a map key
 * struct   as in an update
 * </pre>
 */
final class Page {
    private static final int DELETED = 1;
    private static final int STARTS_CLIENT = 2;
    private static final int NESTED = 4;
    private static final int ANCHORED = 8;
    private static final int AT_KEY = 16;

    /** This object, its array's header, and its entry and key in a tree. */
    private static final int OVERHEAD_BYTES = 132;

    private final byte[] bytes;
    private int encodedBytes;
    private int tombstoneBytes;
    private boolean hasLive;

    /** The {@linkplain #bitsOf bits} of every type that one of its structs lies in. */
    private long owners;

    Page(List<Stored> structs) {
        Lib0Writer out = new Lib0Writer(sizeOf(structs));
        for (Stored struct : structs) {
            write(struct, out);
        }
        bytes = out.toByteArray();
        measure(structs);
    }

    static int sizeOf(List<Stored> structs) {
        int size = 0;
        for (Stored struct : structs) {
            size += sizeOf(struct);
        }
        return size;
    }

    /** What a struct takes in a page. */
    static int sizeOf(Stored struct) {
        if (struct.prefixBytes() > 0) {
            return struct.prefixBytes() + struct.size();
        }
        int body = bodySizeOf(struct);
        return 1 + sizeOf(struct.length()) + sizeOf(body) + body;
    }

    /** Two bits that stand for a type in a small Bloom filter. */
    static long bitsOf(long type) {
        long hash = LongTable.hash(type);
        return 1L << (hash & 63) | 1L << (hash >>> 58);
    }

    /** False if none of its structs lies in any of the types, which are given by their bits. */
    boolean mayLieIn(long[] types) {
        for (int i = 0; owners != 0 && i < types.length; i++) {
            if ((owners & types[i]) == types[i]) {
                return true;
            }
        }
        return false;
    }

    int size() {
        return bytes.length;
    }

    long memoryBytes() {
        return OVERHEAD_BYTES + (long) bytes.length;
    }

    /** What it adds to a state at most. It adds a little less if a run or a deleted range goes on from another page. */
    int encodedBytes() {
        return encodedBytes;
    }

    /** The part of that which holds no content. */
    int tombstoneBytes() {
        return tombstoneBytes;
    }

    /** Visits the structs that reach into a range of addresses. {@code start} is the page's own address. */
    void visit(long start, long from, long to, boolean onlyLive, Clients clients, Consumer<Stored> visitor) {
        if (onlyLive && !hasLive) {
            return;
        }
        Lib0Reader in = new Lib0Reader(bytes);
        long address = start;
        while (in.hasRemaining()) {
            int offset = in.position();
            int flags = in.readByte();
            if ((flags & STARTS_CLIENT) != 0 && address != start) {
                address = Clients.address(Clients.numberAt(address) + 1, 0);
            }
            if (address >= to) {
                return;
            }
            int length = (int) in.readVarUint();
            int end = in.readCount() + in.position();
            boolean deleted = (flags & DELETED) != 0;
            if (address + length > from && !(onlyLive && deleted)) {
                long owner = (flags & NESTED) == 0 ? Clients.NO_ADDRESS : readAddress(in);
                long anchor = (flags & ANCHORED) == 0 ? address : readAddress(in);
                long depth = (flags & AT_KEY) == 0 ? Stored.NO_DEPTH : in.readVarUint();
                visitor.accept(new Stored(
                        clients.clientAt(address),
                        address,
                        length,
                        deleted,
                        owner,
                        anchor,
                        depth,
                        bytes,
                        in.position(),
                        end,
                        in.position() - offset));
            }
            in.skip(end - in.position());
            address += length;
        }
    }

    private void measure(List<Stored> structs) {
        // One byte allows for the growth of the counts of structs and ranges.
        encodedBytes = 1;
        long lastWithDeletions = -1;
        for (int i = 0; i < structs.size(); i++) {
            Stored struct = structs.get(i);
            int size = struct.size();
            if (struct.deleted() && struct.client() != lastWithDeletions) {
                lastWithDeletions = struct.client();
                size += sizeOf(struct.client()) + 1;
            }
            if (struct.deleted() && !isDeletedUpTo(structs, i)) {
                int last = i;
                while (last + 1 < structs.size()
                        && structs.get(last + 1).deleted()
                        && isDeletedUpTo(structs, last + 1)) {
                    last++;
                }
                size += sizeOf(struct.clock()) + sizeOf(structs.get(last).end() - struct.address());
            }
            encodedBytes += size + (struct.clock() == 0 ? sizeOf(struct.client()) + 2 : 0);
            tombstoneBytes += struct.hasContent() ? 0 : size;
            hasLive |= !struct.deleted();
            owners |= struct.isNested() ? bitsOf(struct.owner()) : 0;
        }
    }

    private static boolean isDeletedUpTo(List<Stored> structs, int index) {
        return index > 0
                && structs.get(index).clock() > 0
                && structs.get(index - 1).deleted();
    }

    private static void write(Stored struct, Lib0Writer out) {
        if (struct.prefixBytes() > 0) {
            out.writeBytes(struct.bytes(), struct.from() - struct.prefixBytes(), struct.to());
            return;
        }
        boolean isAnchored = struct.anchor() != struct.address();
        out.writeByte((struct.deleted() ? DELETED : 0)
                | (struct.clock() == 0 ? STARTS_CLIENT : 0)
                | (struct.isNested() ? NESTED : 0)
                | (isAnchored ? ANCHORED : 0)
                | (struct.isAtKey() ? AT_KEY : 0));
        out.writeVarUint(struct.length()).writeVarUint(bodySizeOf(struct));
        if (struct.isNested()) {
            writeAddress(struct.owner(), out);
        }
        if (isAnchored) {
            writeAddress(struct.anchor(), out);
        }
        if (struct.isAtKey()) {
            out.writeVarUint(struct.depth());
        }
        out.writeBytes(struct.bytes(), struct.from(), struct.to());
    }

    private static int bodySizeOf(Stored struct) {
        return (struct.isNested() ? sizeOfAddress(struct.owner()) : 0)
                + (struct.anchor() != struct.address() ? sizeOfAddress(struct.anchor()) : 0)
                + (struct.isAtKey() ? sizeOf(struct.depth()) : 0)
                + struct.size();
    }

    private static long readAddress(Lib0Reader in) {
        return Clients.address((int) in.readVarUint(), (int) in.readVarUint());
    }

    private static void writeAddress(long address, Lib0Writer out) {
        out.writeVarUint(Clients.numberAt(address)).writeVarUint(Clients.clockAt(address));
    }

    private static int sizeOfAddress(long address) {
        return sizeOf(Clients.numberAt(address)) + sizeOf(Clients.clockAt(address));
    }

    private static int sizeOf(long number) {
        return Lib0Writer.sizeOf(number);
    }
}
