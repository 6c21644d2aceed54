package io.elysion.realtime.shared.crdt.diff;

/** A number of comparisons. Counting them, and not time, makes the result the same on every machine. */
final class Budget {

    private long left;

    Budget(long steps) {
        left = steps;
    }

    long left() {
        return left;
    }

    /** Returns false, and spends nothing, if that many are not left. */
    boolean trySpend(long steps) {
        if (steps > left) {
            return false;
        }
        left -= steps;
        return true;
    }
}
