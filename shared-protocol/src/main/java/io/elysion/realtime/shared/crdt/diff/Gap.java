package io.elysion.realtime.shared.crdt.diff;

import java.util.List;
import java.util.function.Consumer;

/** A range of the live list and a range of the wanted one, in which nothing is matched yet. Each end is exclusive. */
record Gap(int live, int liveEnd, int wanted, int wantedEnd) {

    int liveLength() {
        return liveEnd - live;
    }

    int wantedLength() {
        return wantedEnd - wanted;
    }

    int shorterLength() {
        return Math.min(liveLength(), wantedLength());
    }

    int longerLength() {
        return Math.max(liveLength(), wantedLength());
    }

    /** Visits, in order, matches that lie in this gap and the smaller gaps before, between and after them. */
    void split(List<Match> matches, Consumer<Gap> onGap, Consumer<Match> onMatch) {
        int nextLive = live;
        int nextWanted = wanted;
        for (Match match : matches) {
            onGap.accept(new Gap(nextLive, match.live(), nextWanted, match.wanted()));
            onMatch.accept(match);
            nextLive = match.liveEnd();
            nextWanted = match.wantedEnd();
        }
        onGap.accept(new Gap(nextLive, liveEnd, nextWanted, wantedEnd));
    }
}
