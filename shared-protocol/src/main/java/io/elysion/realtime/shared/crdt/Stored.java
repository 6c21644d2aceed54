package io.elysion.realtime.shared.crdt;

import io.elysion.realtime.shared.wire.Lib0Reader;
import io.elysion.realtime.shared.wire.Lib0Writer;
import java.util.List;

/**
 * A struct as a document keeps it: its bytes as in an update, from {@code from} to {@code to}, and where it lies.
 *
 * @param address see {@link Clients}
 * @param owner the address of the nested type that it lies in, or none
 * @param anchor the address of a struct at the same place whose header names the parent and key. Garbage is its own.
 * @param depth at a map key, how many values lead up to its first one, from left neighbour to left neighbour
 * @param prefixBytes if it lies in a {@link Page}, how many bytes before {@code from} belong to it; otherwise 0
 */
record Stored(
        long client,
        long address,
        int length,
        boolean deleted,
        long owner,
        long anchor,
        long depth,
        byte[] bytes,
        int from,
        int to,
        int prefixBytes) {

    /** The depth of whatever is not at a map key. */
    static final long NO_DEPTH = -1;

    int clock() {
        return Clients.clockAt(address);
    }

    long end() {
        return address + length;
    }

    int size() {
        return to - from;
    }

    boolean isAtKey() {
        return depth != NO_DEPTH;
    }

    boolean isNested() {
        return owner != Clients.NO_ADDRESS;
    }

    /** Quicker than reading the header. It does not tell one shared type from another. */
    boolean is(ContentKind kind) {
        return contentRef() == kind.contentRef;
    }

    boolean isType() {
        return contentRef() == ContentKind.TYPE;
    }

    /** Only if it is no shared type. */
    ContentKind kindOfLeaf() {
        return ContentKind.of(contentRef(), ContentKind.NO_TYPE);
    }

    boolean hasContent() {
        return !is(ContentKind.GC) && !is(ContentKind.DELETED);
    }

    Header header() {
        return Header.read(new Lib0Reader(bytes, from));
    }

    Struct struct() {
        return Struct.read(new Id(client, clock()), length, bytes, from, to);
    }

    /**
     * Whether the two can be written as one struct. Live values at a key are not joined, since deleting the overwritten
     * one would part them again.
     */
    boolean continues(Stored before) {
        return address == before.end()
                && contentRef() == before.contentRef()
                && deleted == before.deleted
                && (deleted || !isAtKey())
                && depth == (before.isAtKey() ? before.depth + before.length : NO_DEPTH)
                && (!hasContent() || is(ContentKind.STRING) || is(ContentKind.VALUE))
                && struct().continues(before.struct());
    }

    Stored joinedWith(Stored next) {
        byte[] joined = Struct.write(List.of(struct(), next.struct()), new Lib0Writer(size() + next.size()))
                .toByteArray();
        return new Stored(
                client, address, length + next.length, deleted, owner, anchor, depth, joined, 0, joined.length, 0);
    }

    /** A part of this struct, or all of it with other content. */
    Stored with(Struct part, boolean isDeleted) {
        int offset = part.id().clock() - clock();
        boolean isGarbage = part.kind() == ContentKind.GC;
        byte[] encoded = Struct.write(List.of(part), new Lib0Writer(part.contentBytes() + 32))
                .toByteArray();
        return new Stored(
                client,
                address + offset,
                part.length(),
                isDeleted,
                isGarbage ? Clients.NO_ADDRESS : owner,
                isGarbage ? address + offset : anchor,
                isAtKey() && !isGarbage ? depth + offset : NO_DEPTH,
                encoded,
                0,
                encoded.length,
                0);
    }

    private int contentRef() {
        return bytes[from] & Header.CONTENT_REF;
    }
}
