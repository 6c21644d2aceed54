package io.elysion.realtime.shared.crdt;

import java.util.Arrays;

/** A set of one client's clocks, as ordered ranges that neither touch nor overlap. Each end is exclusive. */
final class Ranges {

    private int[] bounds = new int[2];
    private int count;

    int count() {
        return count;
    }

    int start(int index) {
        return bounds[2 * index];
    }

    int end(int index) {
        return bounds[2 * index + 1];
    }

    boolean covers(int start, int end) {
        int index = firstEndingAfter(start);
        return index < count && start(index) <= start && end <= end(index);
    }

    void add(int start, int end) {
        int first = firstEndingAfter(start - 1);
        int after = first;
        while (after < count && start(after) <= end) {
            after++;
        }
        int from = after > first ? Math.min(start, start(first)) : start;
        int to = after > first ? Math.max(end, end(after - 1)) : end;
        if (after == first && 2 * count == bounds.length) {
            bounds = Arrays.copyOf(bounds, 2 * bounds.length);
        }
        if (after != first + 1) {
            System.arraycopy(bounds, 2 * after, bounds, 2 * (first + 1), 2 * (count - after));
            count += first + 1 - after;
        }
        bounds[2 * first] = from;
        bounds[2 * first + 1] = to;
    }

    Ranges plus(Ranges other) {
        Ranges sum = new Ranges();
        for (int mine = 0, theirs = 0; mine < count || theirs < other.count; ) {
            if (theirs == other.count || (mine < count && start(mine) < other.start(theirs))) {
                sum.add(start(mine), end(mine++));
            } else {
                sum.add(other.start(theirs), other.end(theirs++));
            }
        }
        return sum;
    }

    /** Adds to {@code into} the clocks from {@code start} to {@code end} that this set lacks. */
    void addMissing(int start, int end, Ranges into) {
        int from = start;
        for (int i = firstEndingAfter(start); i < count && start(i) < end; i++) {
            if (from < start(i)) {
                into.add(from, start(i));
            }
            from = end(i);
        }
        if (from < end) {
            into.add(from, end);
        }
    }

    int firstEndingAfter(int clock) {
        int low = 0;
        int high = count;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (end(middle) > clock) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }
}
