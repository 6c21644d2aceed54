package io.elysion.realtime.shared.crdt;

import io.elysion.realtime.shared.wire.Lib0Reader;
import io.elysion.realtime.shared.wire.Lib0Writer;
import io.elysion.realtime.shared.wire.MalformedException;
import org.jspecify.annotations.Nullable;

/**
 * The start of a struct: where it belongs and what kind of content follows. A struct names neighbours or a parent.
 *
 * <pre>
 * info      bit 7: has a left neighbour, bit 6: a right one, bit 5: a key; bits 4 to 0: content ref
 * left      client, clock
 * right     client, clock
 * parent    without neighbours: 1 and a root's name, or 0, client, clock; then the key
 * type ref  for a shared type
 * </pre>
 */
record Header(
        ContentKind kind,
        @Nullable Id left,
        @Nullable Id right,
        @Nullable String root,
        @Nullable Id parent,
        @Nullable String key) {

    private static final int HAS_LEFT = 0x80;
    private static final int HAS_RIGHT = 0x40;
    private static final int HAS_KEY = 0x20;
    static final int CONTENT_REF = 0x1f;

    static final Header GC = new Header(ContentKind.GC, null, null, null, null, null);
    private static final Header SKIP = new Header(ContentKind.SKIP, null, null, null, null, null);

    /** Whether a struct that starts with this byte is the first that its writer saw at a map key. */
    static boolean namesKey(byte info) {
        return (info & (HAS_LEFT | HAS_RIGHT | HAS_KEY)) == HAS_KEY;
    }

    static Header read(Lib0Reader in) {
        int info = in.readByte();
        if (info == ContentKind.GC.contentRef) {
            return GC;
        }
        if (info == ContentKind.SKIP.contentRef) {
            return SKIP;
        }
        Id left = (info & HAS_LEFT) == 0 ? null : Id.read(in);
        Id right = (info & HAS_RIGHT) == 0 ? null : Id.read(in);
        String root = null;
        Id parent = null;
        String key = null;
        if (left == null && right == null) {
            switch (in.readByte()) {
                case 0 -> parent = Id.read(in);
                case 1 -> root = in.readVarString();
                default -> throw new MalformedException("Unknown kind of parent");
            }
            key = (info & HAS_KEY) == 0 ? null : in.readVarString();
        }
        ContentKind kind = ContentKind.read(info & CONTENT_REF, in);
        if (kind == ContentKind.GC || kind == ContentKind.SKIP) {
            throw new MalformedException("Unknown content");
        }
        return new Header(kind, left, right, root, parent, key);
    }

    Header withKind(ContentKind other) {
        return new Header(other, left, right, root, parent, key);
    }

    Lib0Writer write(Lib0Writer out) {
        out.writeByte(kind.contentRef
                | (left == null ? 0 : HAS_LEFT)
                | (right == null ? 0 : HAS_RIGHT)
                | (key == null ? 0 : HAS_KEY));
        if (left != null) {
            left.write(out);
        }
        if (right != null) {
            right.write(out);
        }
        if (root != null) {
            out.writeByte(1).writeVarString(root);
        }
        if (parent != null) {
            parent.write(out.writeByte(0));
        }
        if (key != null) {
            out.writeVarString(key);
        }
        return kind.isType() ? out.writeByte(kind.typeRef) : out;
    }
}
