package io.elysion.realtime.shared.crdt;

import static java.util.Objects.requireNonNull;

import io.elysion.realtime.shared.crdt.content.Content;
import io.elysion.realtime.shared.crdt.content.SharedMap;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * A document at one moment, with the Yjs id of everything in it. It is read from the document's state, lives on the heap,
 * and stays valid after its replica has changed or closed. One thread uses it at a time.
 */
public final class Structure {

    private final Map<String, Branch> roots = new TreeMap<>();
    private final Map<Id, Branch> nested = new HashMap<>();
    private final TextRuns.FormatBudget formats = new TextRuns.FormatBudget();
    private final StateVector clocks;

    Structure(Update state, Outline outline, Predicate<String> wantedRoots) {
        clocks = outline.stateVector();
        for (Section section : state.parts().sections().values()) {
            Runs runs = requireNonNull(outline.runs(section.client()));
            for (int i = 0; i < section.count(); i++) {
                Id id = new Id(section.client(), section.clocks()[i]);
                Place place = runs.place(runs.indexOf(id.clock()));
                ContentKind kind = Header.read(section.reader(i)).kind();
                if (kind != ContentKind.GC && place != null && wantedRoots.test(place.root())) {
                    Branch parent = place.owner() == null
                            ? roots.computeIfAbsent(place.root(), this::emptyRoot)
                            : nested(place.owner());
                    parent.add(
                            place.key(), new Struct(section, i, kind == ContentKind.DELETED || outline.isDeleted(id)));
                }
            }
        }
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
