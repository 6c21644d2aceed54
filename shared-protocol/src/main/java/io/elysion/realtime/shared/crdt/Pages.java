package io.elysion.realtime.shared.crdt;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * All of a document's structs, by address, in pages of about a kilobyte. A change writes its pages anew, which joins
 * neighbouring runs and gives back the memory of deleted content.
 */
final class Pages {
    private static final int PAGE_BYTES = 1024;

    /** Longer runs of characters or values are kept in parts, so that a cut never copies much. */
    private static final int RUN_BYTES = 2048;

    private final Clients clients;
    private final NavigableMap<Long, Page> pages = new TreeMap<>();
    private long memoryBytes;
    private long encodedBytes;
    private long tombstoneBytes;

    Pages(Clients clients) {
        this.clients = clients;
    }

    long memoryBytes() {
        return memoryBytes;
    }

    long encodedBytes() {
        return encodedBytes;
    }

    long tombstoneBytes() {
        return tombstoneBytes;
    }

    /** The struct that holds an address, which the document must have. */
    Stored at(long address) {
        Map.Entry<Long, Page> page = requireNonNull(pages.floorEntry(address));
        Stored[] found = new Stored[1];
        page.getValue().visit(page.getKey(), address, address + 1, false, clients, struct -> found[0] = struct);
        return requireNonNull(found[0]);
    }

    /** Visits, whole and in order, the structs that reach into a range of addresses. */
    void visit(long from, long to, boolean onlyLive, Consumer<Stored> visitor) {
        Long first = pages.floorKey(from);
        if (first != null && from < to) {
            pages.subMap(first, to).forEach((start, page) -> page.visit(start, from, to, onlyLive, clients, visitor));
        }
    }

    void visitAll(boolean onlyLive, Consumer<Stored> visitor) {
        visit(0, Long.MAX_VALUE, onlyLive, visitor);
    }

    /** Visits the structs that lie directly in some nested types. It skips most pages if the types are few. */
    void visitInside(Set<Long> types, Consumer<Stored> visitor) {
        long[] bits = types.stream().mapToLong(Page::bitsOf).distinct().toArray();
        Consumer<Stored> filter = struct -> {
            if (types.contains(struct.owner())) {
                visitor.accept(struct);
            }
        };
        pages.forEach((start, page) -> {
            if (page.mayLieIn(bits)) {
                page.visit(start, 0, Long.MAX_VALUE, false, clients, filter);
            }
        });
    }

    /** Adds the structs that {@code source} gives, which continue one client from {@code address} on. */
    void append(long address, Consumer<Consumer<Stored>> source) {
        Map.Entry<Long, Page> last = pages.floorEntry(address);
        List<Stored> old = last == null || last.getValue().size() > 2 * RUN_BYTES ? List.of() : take(last.getKey());
        Writer writer = new Writer();
        int next = 0;
        while (next < old.size() && old.get(next).address() < address) {
            writer.add(old.get(next++));
        }
        source.accept(writer::addInParts);
        old.subList(next, old.size()).forEach(writer::add);
        writer.finish();
    }

    /**
     * Replaces each struct of the page that holds an address by what {@code editor} gives for it. The editor may read the
     * document. Returns the address after the last of those structs.
     */
    long edit(long address, BiConsumer<Stored, Consumer<Stored>> editor) {
        long start = requireNonNull(pages.floorKey(address));
        List<Stored> edited = new ArrayList<>();
        read(start).forEach(struct -> editor.accept(struct, edited::add));
        count(requireNonNull(pages.remove(start)), -1);
        int room = PAGE_BYTES - Page.sizeOf(edited);
        List<Stored> before = takeIfWorthJoining(pages.lowerEntry(start), room);
        List<Stored> after = takeIfWorthJoining(pages.higherEntry(start), room - Page.sizeOf(before));
        Writer writer = new Writer();
        before.forEach(writer::add);
        edited.forEach(writer::add);
        after.forEach(writer::add);
        writer.finish();
        return edited.getLast().end();
    }

    /** A page that overflows takes a small neighbour too, or each further cut in it would leave a tiny page. */
    private List<Stored> takeIfWorthJoining(Map.@Nullable Entry<Long, Page> neighbour, int room) {
        int largest = room < 0 ? PAGE_BYTES / 2 : room;
        return neighbour == null || neighbour.getValue().size() > largest ? List.of() : take(neighbour.getKey());
    }

    private List<Stored> take(long start) {
        List<Stored> structs = read(start);
        count(requireNonNull(pages.remove(start)), -1);
        return structs;
    }

    private List<Stored> read(long start) {
        List<Stored> structs = new ArrayList<>();
        requireNonNull(pages.get(start)).visit(start, 0, Long.MAX_VALUE, false, clients, structs::add);
        return structs;
    }

    private void count(Page page, long sign) {
        memoryBytes += sign * page.memoryBytes();
        encodedBytes += sign * page.encodedBytes();
        tombstoneBytes += sign * page.tombstoneBytes();
    }

    /** Joins consecutive structs, and fills pages with them. */
    private final class Writer {
        private final List<Stored> page = new ArrayList<>();
        private int size;

        void addInParts(Stored struct) {
            if (struct.size() <= RUN_BYTES || struct.length() == 1) {
                add(struct);
                return;
            }
            Struct rest = struct.struct();
            for (int clocks = rest.clocksReaching(RUN_BYTES);
                    clocks < rest.length();
                    clocks = rest.clocksReaching(RUN_BYTES)) {
                Struct.Halves halves = rest.cut(clocks);
                add(struct.with(halves.head(), struct.deleted()));
                rest = halves.tail();
            }
            add(struct.with(rest, struct.deleted()));
        }

        void add(Stored struct) {
            Stored next = struct;
            if (!page.isEmpty() && page.getLast().size() + next.size() <= RUN_BYTES && next.continues(page.getLast())) {
                size -= Page.sizeOf(page.getLast());
                next = page.removeLast().joinedWith(next);
            }
            int more = Page.sizeOf(next);
            if (size + more > PAGE_BYTES) {
                finish();
            }
            page.add(next);
            size += more;
        }

        void finish() {
            if (!page.isEmpty()) {
                Page full = new Page(page);
                pages.put(page.getFirst().address(), full);
                count(full, 1);
                page.clear();
                size = 0;
            }
        }
    }
}
