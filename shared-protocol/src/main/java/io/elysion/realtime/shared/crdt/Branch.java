package io.elysion.realtime.shared.crdt;

import io.elysion.realtime.shared.crdt.content.Content;
import io.elysion.realtime.shared.crdt.content.Json;
import io.elysion.realtime.shared.crdt.content.SharedNode;
import io.elysion.realtime.shared.crdt.content.SharedText;
import io.elysion.realtime.shared.crdt.content.Value;
import io.elysion.realtime.shared.wire.Lib0Reader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One live shared type of a {@link Structure}. Its structs are sorted and decoded when they are first asked for. */
final class Branch {

    private final Structure structure;
    private final Parent parent;
    private final Map<String, List<Struct>> structsByKey = new HashMap<>();
    private final List<Struct> listStructs = new ArrayList<>();

    /** Null for a root. */
    private SharedNode.@Nullable Type type;

    private String name = "";
    private @Nullable List<Item> list;
    private @Nullable List<SharedText.Run> runs;
    private @Nullable Content content;

    Branch(Structure structure, Parent parent) {
        this.structure = structure;
        this.parent = parent;
    }

    void add(@Nullable String key, Struct struct) {
        (key == null ? listStructs : structsByKey.computeIfAbsent(key, absent -> new ArrayList<>(1))).add(struct);
    }

    /** How new structs name this type. */
    Parent asParent() {
        return parent;
    }

    /** Every key that was ever set. */
    Set<String> keys() {
        return Collections.unmodifiableSet(structsByKey.keySet());
    }

    /** The live value at a key. */
    @Nullable
    Item entry(String key) {
        for (Struct struct : structsByKey.getOrDefault(key, List.of())) {
            if (!struct.deleted()) {
                return decode(struct);
            }
        }
        return null;
    }

    /** The id that a new value must follow to win at a key that has no live value. */
    @Nullable
    Id lastTombstone(String key) {
        List<Struct> structs = structsByKey.get(key);
        return structs == null ? null : StructOrder.of(structs).getLast().lastId();
    }

    /** The list in order, with its tombstones and format marks. */
    List<Item> list() {
        if (list == null) {
            list = StructOrder.of(listStructs).stream().map(this::decode).toList();
        }
        return list;
    }

    List<SharedText.Run> runs() {
        if (runs == null) {
            TextRuns text = new TextRuns(structure.formats());
            for (Item item : list()) {
                switch (item.payload()) {
                    case Item.Tombstone tombstone -> {}
                    case Item.Letters letters -> text.append(letters.text());
                    case Item.Mark mark -> text.format(mark.key(), mark.value());
                    case Item.Leaves leaves -> leaves.contents().forEach(text::embed);
                    case Item.Nested nested -> text.embed(nested.branch().content());
                }
            }
            runs = List.copyOf(text.finish());
        }
        return runs;
    }

    Content content() {
        if (content == null) {
            Map<String, Content> entries = new TreeMap<>();
            for (String key : structsByKey.keySet()) {
                Item item = entry(key);
                if (item != null) {
                    entries.put(key, contentOf(item));
                }
            }
            content = type == null
                    ? SharedNode.root(entries, runs())
                    : new SharedNode(type, name, entries, runs()).narrowed();
        }
        return content;
    }

    /** What an {@link #entry} holds. */
    static Content contentOf(Item entry) {
        return switch (entry.payload()) {
            case Item.Nested nested -> nested.branch().content();
            case Item.Leaves leaves -> leaves.contents().getLast();
            default -> throw new IllegalArgumentException("The inspector admits no text at a map key");
        };
    }

    private Item decode(Struct struct) {
        return new Item(struct.id(), struct.length(), struct.deleted() ? new Item.Tombstone() : payloadOf(struct));
    }

    private Item.Payload payloadOf(Struct struct) {
        Lib0Reader in = struct.reader();
        ContentKind kind = Header.read(in).kind();
        if (kind.isType()) {
            Branch nested = structure.nested(struct.id());
            nested.type = kind.nodeType();
            nested.name = nested.type.hasName() ? in.readVarString() : "";
            return new Item.Nested(nested);
        }
        return switch (kind) {
            case STRING -> new Item.Letters(in.readVarString());
            case FORMAT -> new Item.Mark(in.readVarString(), new Json(in.readVarString()));
            case VALUE -> new Item.Leaves(readValues(struct.section().bytes(), in));
            default -> new Item.Leaves(List.of(ContentReader.leaf(kind, in.readBytes(struct.end() - in.position()))));
        };
    }

    private static List<Content> readValues(byte[] bytes, Lib0Reader in) {
        List<Content> values = new ArrayList<>();
        for (int left = in.readCount(); left > 0; left--) {
            int start = in.position();
            ContentScanner.skipValues(in, 1);
            values.add(new Value(Arrays.copyOfRange(bytes, start, in.position())));
        }
        return values;
    }
}
