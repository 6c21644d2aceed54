package io.elysion.realtime.shared.crdt;

import java.util.Arrays;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The place and kind of consecutive clocks of one client in an update, in twelve bytes a run. */
final class Runs {

    interface Visitor {
        void visit(int start, int end, @Nullable Place place, ContentKind kind);
    }

    private final int[] starts;
    private final @Nullable Place[] places;
    private final ContentKind[] kinds;
    private int count;
    private int end;

    Runs(int start, int capacity) {
        starts = new int[capacity];
        places = new Place[capacity];
        kinds = new ContentKind[capacity];
        end = start;
    }

    int end() {
        return end;
    }

    void append(int until, @Nullable Place place, ContentKind kind) {
        if (count == 0 || kinds[count - 1] != kind || !Objects.equals(places[count - 1], place)) {
            starts[count] = end;
            places[count] = place;
            kinds[count++] = kind;
        }
        end = until;
    }

    /** The run that holds a clock, or -1 before the first. */
    int indexOf(int clock) {
        int found = Arrays.binarySearch(starts, 0, count, clock);
        return found >= 0 ? found : -found - 2;
    }

    @Nullable
    Place place(int index) {
        return places[index];
    }

    ContentKind kind(int index) {
        return kinds[index];
    }

    boolean hasPlace(Predicate<Place> test) {
        for (int i = 0; i < count; i++) {
            Place place = places[i];
            if (place != null && test.test(place)) {
                return true;
            }
        }
        return false;
    }

    /** Visits the parts of runs that lie in {@code ranges}. */
    void visit(Ranges ranges, Visitor visitor) {
        for (int range = 0; range < ranges.count(); range++) {
            int from = ranges.start(range);
            int to = Math.min(ranges.end(range), end);
            for (int i = Math.max(0, indexOf(from)); from < to && i < count && starts[i] < to; i++) {
                visitor.visit(Math.max(from, starts[i]), Math.min(to, endOf(i)), places[i], kinds[i]);
            }
        }
    }

    private int endOf(int index) {
        return index + 1 < count ? starts[index + 1] : end;
    }
}
