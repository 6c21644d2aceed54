package io.elysion.realtime.shared.crdt;

import io.elysion.realtime.shared.crdt.diff.Match;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Keeps an edit quick for clients to apply. Yjs copies a struct each time that it splits it, so keeping very many short
 * stretches of one huge struct would hold up every open page. Beyond the budget, the shortest are written anew.
 */
final class SplitBudget {
    /** A list may always keep this many stretches, which is enough for one change in its middle. */
    private static final int ALWAYS_KEPT = 2;

    private int splitsLeft = 1 << 15;

    /** Takes and returns matches in list order. */
    List<Match> affordable(List<Match> matches, ListIndex live) {
        List<Match> longestFirst = new ArrayList<>(matches);
        longestFirst.sort(Comparator.comparingInt(Match::length).reversed());
        List<Match> kept = new ArrayList<>();
        for (Match match : longestFirst) {
            int splits = (live.isBoundary(match.live()) ? 0 : 1) + (live.isBoundary(match.liveEnd()) ? 0 : 1);
            if (splits <= splitsLeft || kept.size() < ALWAYS_KEPT) {
                splitsLeft = Math.max(0, splitsLeft - splits);
                kept.add(match);
            }
        }
        kept.sort(Comparator.comparingInt(Match::live));
        return kept;
    }
}
