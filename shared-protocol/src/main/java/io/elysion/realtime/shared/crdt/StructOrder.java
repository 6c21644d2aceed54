package io.elysion.realtime.shared.crdt;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Puts the structs of one list into the order that Yjs gives them (the YATA algorithm). */
final class StructOrder {

    /** A struct, or the part of one that starts where another struct names a neighbour. */
    private static final class Part {
        final Id id;
        final @Nullable Id leftId;
        final @Nullable Id rightId;
        Struct struct;
        boolean placed;

        @Nullable
        Part left;

        @Nullable
        Part right;

        @Nullable
        Part earlierOfClient;

        @Nullable
        Part next;

        /** The part that last passed this one in search of its spot. {@link #rank} counts the parts that it had passed by then. */
        @Nullable
        Part passedBy;

        int rank;

        Part(Struct struct) {
            this.id = struct.id();
            this.leftId = struct.header().left();
            this.rightId = struct.header().right();
            this.struct = struct;
        }
    }

    private final NavigableMap<Id, Part> parts = new TreeMap<>();
    private final Part head = new Part(new Struct(new Id(0, 0), Header.GC, 0, new byte[0], 0, 0));

    private StructOrder() {}

    /** A struct is cut wherever another names a neighbour inside it. */
    static List<Struct> of(List<Struct> structs) {
        return structs.size() < 2 ? structs : new StructOrder().sort(structs);
    }

    private List<Struct> sort(List<Struct> structs) {
        for (Struct struct : structs) {
            parts.put(struct.id(), new Part(struct));
        }
        for (Part part : List.copyOf(parts.values())) {
            if (part.leftId != null) {
                splitBefore(part.leftId.plus(1));
            }
            if (part.rightId != null) {
                splitBefore(part.rightId);
            }
        }
        link();
        // With the highest client first, as in Yjs, concurrent inserts at one spot need not pass each other.
        parts.descendingMap().values().forEach(this::placeWithDependencies);

        List<Struct> sorted = new ArrayList<>(structs.size());
        for (Part part = head.next; part != null; part = part.next) {
            sorted.add(part.struct);
        }
        return sorted;
    }

    private void splitBefore(Id id) {
        Part part = holding(id);
        if (part != null && !part.id.equals(id)) {
            Struct.Halves halves = part.struct.cut(id.clock() - part.id.clock());
            parts.put(id, new Part(halves.tail()));
            part.struct = halves.head();
        }
    }

    private @Nullable Part holding(Id id) {
        Map.Entry<Id, Part> found = parts.floorEntry(id);
        Part part = found == null ? null : found.getValue();
        return part != null && part.id.client() == id.client() && id.clock() - part.id.clock() < part.struct.length()
                ? part
                : null;
    }

    private void link() {
        Part previous = null;
        for (Part part : parts.values()) {
            part.left = part.leftId == null ? null : holding(part.leftId);
            part.right = part.rightId == null ? null : holding(part.rightId);
            part.earlierOfClient = previous != null && previous.id.client() == part.id.client() ? previous : null;
            previous = part;
        }
    }

    /** The inspector has refused structs that depend on each other in a circle. */
    private void placeWithDependencies(Part goal) {
        Deque<Part> waiting = new ArrayDeque<>(List.of(goal));
        while (!goal.placed) {
            Part part = waiting.element();
            Part needed = firstUnplaced(part.earlierOfClient, part.left, part.right);
            if (needed == null) {
                place(waiting.pop());
            } else {
                waiting.push(needed);
            }
        }
    }

    private static @Nullable Part firstUnplaced(@Nullable Part... candidates) {
        for (Part part : candidates) {
            if (part != null && !part.placed) {
                return part;
            }
        }
        return null;
    }

    /** Of the parts that lie between its neighbours, it follows those of lower clients, with all that hangs on them. */
    @SuppressWarnings("ReferenceEquality") // Each part exists once.
    private void place(Part part) {
        Part after = part.left == null ? head : part.left;
        int afterRank = 0;
        int passed = 0;
        for (Part rival = after.next; rival != null && rival != part.right; rival = rival.next) {
            rival.passedBy = part;
            rival.rank = ++passed;
            boolean follows;
            if (rival.left == part.left) {
                follows = rival.id.client() < part.id.client();
                if (!follows && rival.right == part.right) {
                    break;
                }
            } else if (rival.left != null && rival.left.passedBy == part) {
                follows = rival.left.rank <= afterRank;
            } else {
                break;
            }
            if (follows) {
                after = rival;
                afterRank = passed;
            }
        }
        part.next = after.next;
        after.next = part;
        part.placed = true;
    }
}
