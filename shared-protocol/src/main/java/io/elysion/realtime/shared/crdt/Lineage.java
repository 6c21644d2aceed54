package io.elysion.realtime.shared.crdt;

import io.elysion.realtime.shared.wire.Lib0Writer;
import java.util.HashSet;
import java.util.Set;

/**
 * Tells an update from before a rebuild by the rebuilt document alone.
 *
 * <p>A struct names its root only if its author knew of nothing at that key or in that list; otherwise it names a
 * neighbour. So a struct that names a place at which the rebuild wrote comes from a copy that never saw the rebuild.
 * Every old copy with content has one: its earliest struct is some client's first, and a rebuild leaves at least a
 * tombstone wherever a client began.
 */
public final class Lineage {

    private final Set<Place> rebuiltPlaces;

    private Lineage(Set<Place> rebuiltPlaces) {
        this.rebuiltPlaces = rebuiltPlaces;
    }

    /** Its cost follows the whole document. The rebuild is whoever wrote the entry {@code root.key}. */
    public static Lineage of(Replica rebuilt, String root, String key) {
        Outline outline = rebuilt.outline();
        Set<Place> places = new HashSet<>();
        Stored entry = outline.entry(root, key);
        if (entry != null) {
            addRootPlaces(outline, entry.client(), Integer.MAX_VALUE, places);
        }
        return new Lineage(places);
    }

    /** Whether the change could overwrite or double what the rebuild holds, without its author having seen that. */
    public boolean isUnknownTo(Change change) {
        for (Arrival arrival : change.arrivals()) {
            Section section = arrival.section();
            for (int index = 0; index < section.count(); index++) {
                Header header = Header.read(section.reader(index));
                if (header.root() != null && rebuiltPlaces.contains(new Place(header.root(), header.key()))) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Adds to a rebuilt copy the tombstones by which copies of the original, and of its ancestors, are recognised. */
    public static Update withTombstones(Update copy, Replica original, String root, String key) {
        Set<Place> wanted = new HashSet<>(of(original, root, key).rebuiltPlaces);
        original.stateVector().clients().forEach(client -> addRootPlaces(original.outline(), client, 1, wanted));
        try (Replica rebuilt = Replica.load(copy)) {
            wanted.removeAll(of(rebuilt, root, key).rebuiltPlaces);
            if (wanted.isEmpty()) {
                return copy;
            }
            long writer = copy.clients().iterator().next();
            int clock = rebuilt.outline().clock(writer);
            Lib0Writer out = new Lib0Writer().writeVarUint(1);
            out.writeVarUint(wanted.size()).writeVarUint(writer).writeVarUint(clock);
            for (Place place : wanted) {
                new Header(ContentKind.DELETED, null, null, place.root(), null, place.key())
                        .write(out)
                        .writeVarUint(1);
            }
            DeleteSet deletes = new DeleteSet();
            deletes.add(writer, clock, clock + wanted.size());
            rebuilt.merge(new Update(deletes.write(out).toByteArray()));
            return rebuilt.state();
        }
    }

    private static void addRootPlaces(Outline outline, long client, int beforeClock, Set<Place> places) {
        Ranges clocks = new Ranges();
        clocks.add(0, beforeClock);
        Places known = new Places(outline.pages());
        outline.visit(client, clocks, false, (struct, start, end) -> {
            if (!struct.is(ContentKind.GC) && !struct.isNested()) {
                places.add(known.of(struct));
            }
        });
    }
}
