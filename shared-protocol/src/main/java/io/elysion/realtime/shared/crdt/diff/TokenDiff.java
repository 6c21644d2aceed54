package io.elysion.realtime.shared.crdt.diff;

import com.github.difflib.algorithm.Change;
import com.github.difflib.algorithm.myers.MyersDiffWithLinearSpace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the tokens that two ranges share. Myers's algorithm finds the most, but takes quadratic time when much differs.
 * It is then stopped, and the ranges are first divided at tokens that occur once in each, as in a patience diff.
 */
final class TokenDiff {

    private static final int STEPS = 1 << 21;
    private static final int STEPS_PER_TOKEN = 8;
    private static final int REPEATED = -1;

    /** The library offers no other way to stop it. */
    private static final class OutOfSteps extends RuntimeException {
        OutOfSteps() {
            super(null, null, false, false);
        }
    }

    private final Tokens live;
    private final Tokens wanted;
    private final Budget budget;

    TokenDiff(Tokens live, Tokens wanted, Budget budget) {
        this.live = live;
        this.wanted = wanted;
        this.budget = budget;
    }

    /** Matches by position. The methods below count in tokens. */
    List<Match> matches() {
        Gap all = new Gap(0, live.count(), 0, wanted.count());
        List<Match> matches = myers(all);
        return (matches == null ? patience(all) : matches)
                .stream()
                        .map(match -> new Match(
                                live.start(match.live()),
                                wanted.start(match.wanted()),
                                live.start(match.liveEnd()) - live.start(match.live())))
                        .toList();
    }

    private List<Match> patience(Gap all) {
        List<Match> anchors = longestAscending(uniquePairs());
        List<Match> matches = new ArrayList<>();
        if (!anchors.isEmpty()) {
            all.split(
                    anchors,
                    gap -> {
                        List<Match> found = myers(gap);
                        matches.addAll(found == null ? List.of() : found);
                    },
                    matches::add);
        }
        return matches;
    }

    /** Null if it would take too long. */
    private @Nullable List<Match> myers(Gap gap) {
        if (gap.shorterLength() == 0) {
            return List.of();
        }
        long allowed = Math.min(budget.left(), STEPS + (long) STEPS_PER_TOKEN * gap.longerLength());
        Budget steps = new Budget(allowed);
        try {
            MyersDiffWithLinearSpace<Long> diff = new MyersDiffWithLinearSpace<>((one, other) -> {
                if (!steps.trySpend(1)) {
                    throw new OutOfSteps();
                }
                return one.equals(other);
            });
            return around(
                    diff.computeDiff(
                            fingerprints(live, gap.live(), gap.liveEnd()),
                            fingerprints(wanted, gap.wanted(), gap.wantedEnd()),
                            null),
                    gap);
        } catch (OutOfSteps e) {
            return null;
        } finally {
            budget.trySpend(allowed - steps.left());
        }
    }

    private static List<Long> fingerprints(Tokens tokens, int from, int to) {
        return IntStream.range(from, to).mapToObj(tokens::fingerprint).toList();
    }

    /** What lies between the changes. */
    private static List<Match> around(List<Change> changes, Gap gap) {
        List<Match> matches = new ArrayList<>();
        int nextLive = 0;
        int nextWanted = 0;
        for (Change change : changes) {
            matches.add(new Match(gap.live() + nextLive, gap.wanted() + nextWanted, change.startOriginal - nextLive));
            nextLive = change.endOriginal;
            nextWanted = change.endRevised;
        }
        matches.add(new Match(gap.live() + nextLive, gap.wanted() + nextWanted, gap.liveLength() - nextLive));
        matches.removeIf(match -> match.length() == 0);
        return matches;
    }

    /** In the order of the live tokens. */
    private List<Match> uniquePairs() {
        Map<Long, Integer> inLive = indexOf(live);
        Map<Long, Integer> inWanted = indexOf(wanted);
        List<Match> pairs = new ArrayList<>();
        for (int token = 0; token < live.count(); token++) {
            int partner = inWanted.getOrDefault(live.fingerprint(token), REPEATED);
            if (partner != REPEATED && inLive.getOrDefault(live.fingerprint(token), REPEATED) != REPEATED) {
                pairs.add(new Match(token, partner, 1));
            }
        }
        return pairs;
    }

    private static Map<Long, Integer> indexOf(Tokens tokens) {
        Map<Long, Integer> index = new HashMap<>();
        for (int token = 0; token < tokens.count(); token++) {
            index.merge(tokens.fingerprint(token), token, (first, second) -> REPEATED);
        }
        return index;
    }

    /** The most pairs that are in the order of the wanted tokens too. */
    private static List<Match> longestAscending(List<Match> pairs) {
        // For each length, the chain of that length which ends lowest: its last wanted token, and its last pair.
        int[] ends = new int[pairs.size()];
        int[] lastPairs = new int[pairs.size()];
        int[] previous = new int[pairs.size()];
        int longest = 0;
        for (int i = 0; i < pairs.size(); i++) {
            int length = -Arrays.binarySearch(ends, 0, longest, pairs.get(i).wanted()) - 1;
            ends[length] = pairs.get(i).wanted();
            lastPairs[length] = i;
            previous[i] = length == 0 ? -1 : lastPairs[length - 1];
            longest = Math.max(longest, length + 1);
        }
        List<Match> chain = new ArrayList<>();
        for (int i = longest == 0 ? -1 : lastPairs[longest - 1]; i >= 0; i = previous[i]) {
            chain.add(pairs.get(i));
        }
        return chain.reversed();
    }
}
