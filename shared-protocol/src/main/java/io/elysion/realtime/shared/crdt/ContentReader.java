package io.elysion.realtime.shared.crdt;

import io.elysion.realtime.shared.crdt.content.Binary;
import io.elysion.realtime.shared.crdt.content.Content;
import io.elysion.realtime.shared.crdt.content.Json;
import io.elysion.realtime.shared.crdt.content.SharedMap;
import io.elysion.realtime.shared.crdt.content.SharedNode;
import io.elysion.realtime.shared.crdt.content.SharedText;
import io.elysion.realtime.shared.crdt.content.Subdocument;
import io.elysion.realtime.shared.crdt.content.Value;
import io.elysion.realtime.shared.wire.Lib0Reader;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Builds content from the tree that the crate's {@code export.rs} writes.
 *
 * <pre>
 * node     content ref, type ref of a type, and then the content as in an update; a value follows its size
 * type     an element's or hook's name; entries; whether the list is whole; a count of nodes, and the nodes
 * entries  a count, and for each its key and node
 * </pre>
 */
final class ContentReader {

    /** A root's type is not encoded; this is yrs's type ref for it. */
    private static final int UNDECLARED = 15;

    private final Lib0Reader in;
    private final TextRuns.FormatBudget formats = new TextRuns.FormatBudget();
    private boolean whole = true;

    ContentReader(byte[] tree) {
        in = new Lib0Reader(tree);
    }

    /** Content that is no shared type, from its bytes in an update. */
    static Content leaf(ContentKind kind, byte[] encoded) {
        Lib0Reader content = new Lib0Reader(encoded);
        return switch (kind) {
            case BINARY -> new Binary(content.readVarBytes());
            case EMBED -> new Json(content.readVarString());
            case SUBDOCUMENT ->
                new Subdocument(
                        content.readVarString(), new Value(content.readBytes(encoded.length - content.position())));
            default -> new Value(encoded);
        };
    }

    /** False if a list holds both characters and plain values. yrs leaves those values out; {@link Structure} does not. */
    boolean wasWhole() {
        return whole;
    }

    boolean leftOutFormats() {
        return formats.isExceeded();
    }

    /** Reads every root that has live content. */
    Map<String, Content> readRoots() {
        Map<String, Content> roots = readEntries();
        roots.values().removeIf(SharedMap.EMPTY::equals);
        return roots;
    }

    @Nullable
    Content readIfPresent() {
        return in.hasRemaining() ? read(in.readByte()) : null;
    }

    private Map<String, Content> readEntries() {
        Map<String, Content> entries = new TreeMap<>();
        for (int left = in.readCount(); left > 0; left--) {
            entries.put(in.readVarString(), read(in.readByte()));
        }
        return entries;
    }

    private Content read(int contentRef) {
        if (contentRef != ContentKind.TYPE) {
            return leaf(ContentKind.of(contentRef, ContentKind.NO_TYPE), in.readVarBytes());
        }
        int typeRef = in.readByte();
        if (typeRef == UNDECLARED) {
            return SharedNode.root(readEntries(), readList());
        }
        SharedNode.Type type = ContentKind.of(ContentKind.TYPE, typeRef).nodeType();
        return new SharedNode(type, type.hasName() ? in.readVarString() : "", readEntries(), readList()).narrowed();
    }

    private List<SharedText.Run> readList() {
        whole &= in.readByte() == 1;
        TextRuns runs = new TextRuns(formats);
        for (int left = in.readCount(); left > 0; left--) {
            int contentRef = in.readByte();
            if (contentRef == ContentKind.STRING.contentRef) {
                runs.append(in.readVarString());
            } else if (contentRef == ContentKind.FORMAT.contentRef) {
                Lib0Reader mark = new Lib0Reader(in.readVarBytes());
                runs.format(mark.readVarString(), new Json(mark.readVarString()));
            } else {
                runs.embed(read(contentRef));
            }
        }
        return runs.finish();
    }
}
