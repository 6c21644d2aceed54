package io.elysion.realtime.shared.crdt;

import io.elysion.realtime.shared.crdt.diff.Match;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Keeps an edit quick to apply. yrs copies a struct each time that it splits it (see {@link Cost}), so keeping thousands
 * of short stretches of one huge struct would hold up every node. Beyond the budget, the shortest are written anew.
 */
final class SplitBudget {

    /** In the unit of {@link Cost}: one copied character. */
    private static final long EFFORT = 1L << 33;

    private static final int EFFORT_PER_VALUE = 32;

    /** Splits also slow each other down, whatever their size. This allows 32,768 of them. */
    private static final int EFFORT_PER_SPLIT = 1 << 18;

    /** A list may always keep this many stretches, which is enough for one change in its middle. */
    private static final int ALWAYS_KEPT = 2;

    private long left = EFFORT;

    /** Takes and returns matches in list order. */
    List<Match> affordable(List<Match> matches, ListIndex live) {
        List<Match> longestFirst = new ArrayList<>(matches);
        longestFirst.sort(Comparator.comparingInt(Match::length).reversed());
        List<Match> kept = new ArrayList<>();
        for (Match match : longestFirst) {
            long effort = effortAt(match.live(), live) + effortAt(match.liveEnd(), live);
            if (effort <= left || kept.size() < ALWAYS_KEPT) {
                left = Math.max(0, left - effort);
                kept.add(match);
            }
        }
        kept.sort(Comparator.comparingInt(Match::live));
        return kept;
    }

    private static long effortAt(int position, ListIndex live) {
        if (live.isBoundary(position)) {
            return 0;
        }
        Item item = live.itemAt(position);
        return EFFORT_PER_SPLIT + (long) item.length() * (item.payload() instanceof Item.Leaves ? EFFORT_PER_VALUE : 1);
    }
}
