package io.elysion.realtime.shared.crdt;

import io.elysion.realtime.shared.crdt.content.SharedNode;
import io.elysion.realtime.shared.wire.Lib0Reader;
import io.elysion.realtime.shared.wire.MalformedException;
import java.util.List;

/** What a struct holds, with Yjs's content ref and, for a shared type, its type ref. */
public enum ContentKind {
    /** Garbage-collected: it only takes up clocks. */
    GC(0),
    /** A tombstone. It has a place, and at a map key it still deletes the value before it. */
    DELETED(1),
    BINARY(3),
    /** Characters of a text. */
    STRING(4),
    EMBED(5),
    FORMAT(6),
    /** Plain JavaScript values. */
    VALUE(8),
    SUBDOCUMENT(9),
    /** Clocks that an update leaves out. No {@link Write} has this kind. */
    SKIP(10),
    ARRAY(7, 0),
    MAP(7, 1),
    TEXT(7, 2),
    XML_ELEMENT(7, 3),
    XML_FRAGMENT(7, 4),
    XML_HOOK(7, 5),
    XML_TEXT(7, 6);

    static final int TYPE = 7;
    static final int NO_TYPE = -1;

    private static final List<ContentKind> ALL = List.of(values());

    final int contentRef;
    final int typeRef;

    ContentKind(int contentRef) {
        this(contentRef, ContentKind.NO_TYPE);
    }

    ContentKind(int contentRef, int typeRef) {
        this.contentRef = contentRef;
        this.typeRef = typeRef;
    }

    /** Whether this is a shared type, which other structs can have as their parent. */
    public boolean isType() {
        return contentRef == TYPE;
    }

    /** Whether one struct of this kind can take several clocks. */
    boolean isRun() {
        return this == GC || this == DELETED || this == STRING || this == VALUE || this == SKIP;
    }

    static ContentKind of(SharedNode.Type type) {
        return valueOf(type.name());
    }

    /** Only for a shared type. */
    SharedNode.Type nodeType() {
        return SharedNode.Type.valueOf(name());
    }

    /** Reads a type's ref from {@code in}. An unknown one would make Yjs throw. */
    static ContentKind read(int contentRef, Lib0Reader in) {
        return of(contentRef, contentRef == TYPE ? in.readByte() : NO_TYPE);
    }

    static ContentKind of(int contentRef, int typeRef) {
        for (int i = 0; i < ALL.size(); i++) {
            ContentKind kind = ALL.get(i);
            if (kind.contentRef == contentRef && kind.typeRef == typeRef) {
                return kind;
            }
        }
        throw new MalformedException("Unknown content");
    }
}
