package io.elysion.realtime.shared.crdt;

import io.elysion.realtime.shared.crdt.content.Content;
import io.elysion.realtime.shared.crdt.content.SharedMap;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.PrimitiveIterator;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * A document at one moment, with the Yjs id of everything in it. It shares the document's pages, which
 * never change, and so stays valid after its replica has changed or closed. One thread uses it at a time.
 */
public final class Structure {

    private final Map<String, Branch> roots = new TreeMap<>();
    private final Map<Id, Branch> nested = new HashMap<>();
    private final TextRuns.FormatBudget formats = new TextRuns.FormatBudget();
    private final StateVector clocks;

    Structure(Outline outline, StateVector clocks, Predicate<Place> wanted) {
        this.clocks = clocks;
        Places places = new Places(outline.pages());
        PrimitiveIterator.OfLong lasts = outline.keys().lasts().iterator();
        long[] nextLast = {lasts.hasNext() ? lasts.nextLong() : Long.MAX_VALUE};
        outline.pages().visitAll(false, struct -> {
            boolean holdsLast = nextLast[0] < struct.end();
            if (holdsLast) {
                nextLast[0] = lasts.hasNext() ? lasts.nextLong() : Long.MAX_VALUE;
            }
            if (struct.isAtKey() ? holdsLast : !struct.is(ContentKind.GC)) {
                Place place = places.of(struct);
                if (wanted.test(place)) {
                    Branch parent = place.owner() == null
                            ? roots.computeIfAbsent(place.root(), this::emptyRoot)
                            : nested(place.owner());
                    parent.add(place.key(), Branch.visiblePartOf(struct));
                }
            }
        });
    }

    private Structure() {
        clocks = StateVector.EMPTY;
    }

    /** Reads the live value at a key, and nothing else of the document. */
    static Content contentOf(Outline outline, Stored value) {
        Structure structure = new Structure();
        Places places = new Places(outline.pages());
        Set<Long> types = value.isType() ? Set.of(value.address()) : Set.of();
        while (!types.isEmpty()) {
            Set<Long> deeper = new HashSet<>();
            outline.pages().visitInside(types, struct -> {
                if (!struct.deleted() || !struct.isAtKey()) {
                    Branch parent = structure.nested(outline.clients().idAt(struct.owner()));
                    parent.add(struct.isAtKey() ? places.of(struct).key() : null, Branch.visiblePartOf(struct));
                }
                if (struct.isType() && !struct.deleted()) {
                    deeper.add(struct.address());
                }
            });
            types = deeper;
        }
        return Branch.contentOf(structure.root("").decode(value.struct()));
    }

    /** Every root that was ever written to, in order. */
    public Set<String> rootNames() {
        return Collections.unmodifiableSet(roots.keySet());
    }

    /** Every root that has live content. */
    Map<String, Content> content() {
        Map<String, Content> content = new TreeMap<>();
        roots.forEach((name, root) -> content.put(name, root.content()));
        content.values().removeIf(SharedMap.EMPTY::equals);
        return content;
    }

    Branch root(String name) {
        Branch root = roots.get(name);
        return root == null ? emptyRoot(name) : root;
    }

    Branch nested(Id id) {
        return nested.computeIfAbsent(id, absent -> new Branch(this, Parent.nested(id)));
    }

    /** Whether the id is part of this document's history, deleted or not. */
    boolean hasSeen(Id id) {
        return id.clock() < clocks.clock(id.client());
    }

    TextRuns.FormatBudget formats() {
        return formats;
    }

    private Branch emptyRoot(String name) {
        return new Branch(this, Parent.root(name));
    }
}
