package io.elysion.realtime.shared.crdt;

import io.elysion.realtime.shared.wire.Lib0Reader;
import io.elysion.realtime.shared.wire.Lib0Writer;
import java.util.List;
import java.util.Objects;

/**
 * A struct that can be cut and joined. Its content is the bytes from {@code from} to {@code to}, which for a {@linkplain
 * ContentKind#isRun run} leave out the count that leads them in an update.
 */
record Struct(Id id, Header header, int length, byte[] bytes, int from, int to) {

    record Halves(Struct head, Struct tail) {}

    private static final byte[] NO_CONTENT = {};
    private static final byte[] REPLACEMENT_CHARACTER = {(byte) 0xef, (byte) 0xbf, (byte) 0xbd};
    private static final int PAIR_BYTES = 4;

    static Struct read(Id id, int length, byte[] bytes, int start, int end) {
        Lib0Reader in = new Lib0Reader(bytes, start);
        Header header = Header.read(in);
        if (header.kind().isRun()) {
            in.readVarUint();
        }
        return new Struct(id, header, length, bytes, in.position(), end);
    }

    /** Writes, as one, structs of which each {@link #continues} the one before. */
    static Lib0Writer write(List<Struct> run, Lib0Writer out) {
        ContentKind kind = run.getFirst().kind();
        run.getFirst().header.write(out);
        if (kind.isRun()) {
            long count = 0;
            for (Struct struct : run) {
                count += kind == ContentKind.STRING ? struct.contentBytes() : struct.length;
            }
            out.writeVarUint(count);
        }
        run.forEach(struct -> out.writeBytes(struct.bytes, struct.from, struct.to));
        return out;
    }

    ContentKind kind() {
        return header.kind();
    }

    Id lastId() {
        return id.plus(length - 1);
    }

    int contentBytes() {
        return to - from;
    }

    Lib0Reader content() {
        return new Lib0Reader(bytes, from);
    }

    /** Whether it has the neighbours that a cut would give it. Whatever lies between the two cuts them apart again. */
    boolean continues(Struct before) {
        return kind() == ContentKind.GC
                || (before.lastId().equals(header.left()) && Objects.equals(header.right(), before.header.right()));
    }

    Struct withoutContent(ContentKind kind) {
        return new Struct(id, kind == ContentKind.GC ? Header.GC : header.withKind(kind), length, NO_CONTENT, 0, 0);
    }

    /** The clocks from {@code start} to {@code end}, as far as it has them. */
    Struct slice(int start, int end) {
        Struct rest = start > id.clock() ? cut(start - id.clock()).tail() : this;
        return end - rest.id.clock() < rest.length
                ? rest.cut(end - rest.id.clock()).head()
                : rest;
    }

    /** As in Yjs, the tail follows the clock before it, and each half of a surrogate pair becomes U+FFFD. */
    Halves cut(int clocks) {
        Header rest = kind() == ContentKind.GC || kind() == ContentKind.SKIP
                ? header
                : new Header(kind(), id.plus(clocks - 1), header.right(), null, null, null);
        Lib0Reader in = content();
        if (skip(in, clocks, Integer.MAX_VALUE) == clocks) {
            return new Halves(
                    new Struct(id, header, clocks, bytes, from, in.position()),
                    new Struct(id.plus(clocks), rest, length - clocks, bytes, in.position(), to));
        }
        byte[] replaced = new Lib0Writer(contentBytes() + 2)
                .writeBytes(bytes, from, in.position() - PAIR_BYTES)
                .writeBytes(REPLACEMENT_CHARACTER)
                .writeBytes(REPLACEMENT_CHARACTER)
                .writeBytes(bytes, in.position(), to)
                .toByteArray();
        return new Struct(id, header, length, replaced, 0, replaced.length).cut(clocks);
    }

    /** Whether a cut after so many clocks would part the halves of a surrogate pair. */
    boolean hasPairAcross(int clocks) {
        return kind() == ContentKind.STRING && skip(content(), clocks, Integer.MAX_VALUE) != clocks;
    }

    /** The clocks of the first characters or values that together reach a size. */
    int clocksReaching(int contentBytes) {
        return contentBytes() <= contentBytes ? length : skip(content(), length, from + contentBytes);
    }

    /** Skips whole characters or values until it has reached either bound, and returns their clocks. */
    private int skip(Lib0Reader in, int clocks, int position) {
        if (kind() != ContentKind.STRING && kind() != ContentKind.VALUE) {
            return clocks;
        }
        boolean isAscii = kind() == ContentKind.STRING && contentBytes() == length;
        if (isAscii) {
            int count = Math.min(clocks, position - in.position());
            in.skip(count);
            return count;
        }
        int skipped = 0;
        while (skipped < clocks && in.position() < position) {
            if (kind() == ContentKind.VALUE) {
                ContentScanner.skipValues(in, 1);
                skipped++;
            } else {
                int size = ContentScanner.utf8Size(bytes[in.position()]);
                in.skip(size);
                skipped += size == PAIR_BYTES ? 2 : 1;
            }
        }
        return skipped;
    }
}
