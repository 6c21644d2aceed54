package io.elysion.realtime.shared.crdt.diff;

/** A stretch of the live list that stays, and where it lies in the wanted list. Types in it may differ within. */
public record Match(int live, int wanted, int length) {

    public int liveEnd() {
        return live + length;
    }

    public int wantedEnd() {
        return wanted + length;
    }
}
