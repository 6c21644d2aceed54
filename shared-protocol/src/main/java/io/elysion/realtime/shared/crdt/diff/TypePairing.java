package io.elysion.realtime.shared.crdt.diff;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Decides which live type is edited into which wanted one, such as a paragraph into its corrected form. It picks the
 * pairs that share most, looking at a window of types at a time, so its cost grows only with their number.
 */
final class TypePairing {

    static final int WINDOW = 64;

    private record Candidate(int position, Profile profile) {}

    /** The types on one side of a gap. Each is profiled once, when the window reaches it. */
    private static final class Window {
        private final Sequence sequence;
        private final int[] positions;
        private final List<Candidate> candidates = new ArrayList<>();
        private int start;

        Window(Sequence sequence, int from, int to) {
            this.sequence = sequence;
            this.positions = typesIn(sequence, from, to);
        }

        int remaining() {
            return positions.length - start;
        }

        List<Candidate> candidates() {
            while (candidates.size() < Math.min(WINDOW, remaining())) {
                int position = positions[start + candidates.size()];
                candidates.add(new Candidate(position, new Profile(requireNonNull(sequence.itemAt(position)))));
            }
            return candidates;
        }

        void advance(int count) {
            candidates.subList(0, count).clear();
            start += count;
        }
    }

    private final Sequence live;
    private final Sequence wanted;
    private final IntPredicate wasDeleted;
    private final Budget budget;

    TypePairing(Sequence live, Sequence wanted, IntPredicate wasDeleted, Budget budget) {
        this.live = live;
        this.wanted = wanted;
        this.wasDeleted = wasDeleted;
        this.budget = budget;
    }

    static int[] typesIn(Sequence sequence, int from, int to) {
        return IntStream.range(from, to).filter(sequence::isTypeAt).toArray();
    }

    List<Match> matches(Gap gap) {
        Window ours = new Window(live, gap.live(), gap.liveEnd());
        Window theirs = new Window(wanted, gap.wanted(), gap.wantedEnd());
        List<Match> matches = new ArrayList<>();
        while (ours.remaining() > 0 && theirs.remaining() > 0) {
            List<Match> pairs = bestPairs(ours.candidates(), theirs.candidates());
            if (pairs.isEmpty()) {
                Window longer = ours.remaining() > theirs.remaining() ? ours : theirs;
                longer.advance(longer.candidates().size());
                continue;
            }
            // A type late in the window may have a better partner just beyond it, so the next window decides on those.
            Match last = pairs.getFirst();
            for (Match pair : pairs) {
                if (pair.equals(last) || Math.max(pair.live(), pair.wanted()) < WINDOW / 2) {
                    matches.add(new Match(
                            ours.candidates().get(pair.live()).position(),
                            theirs.candidates().get(pair.wanted()).position(),
                            1));
                    last = pair;
                }
            }
            ours.advance(last.liveEnd());
            theirs.advance(last.wantedEnd());
        }
        return matches;
    }

    /** The pairs in order whose scores have the highest sum, as indexes into the windows. */
    private List<Match> bestPairs(List<Candidate> ours, List<Candidate> theirs) {
        int[][] scores = new int[ours.size()][theirs.size()];
        int[][] best = new int[ours.size() + 1][theirs.size() + 1];
        for (int j = theirs.size() - 1; j >= 0; j--) {
            boolean mustResemble = wasDeleted.test(theirs.get(j).position());
            for (int i = ours.size() - 1; i >= 0; i--) {
                scores[i][j] = score(ours.get(i).profile(), theirs.get(j).profile(), mustResemble);
                best[i][j] = Math.max(scores[i][j] + best[i + 1][j + 1], Math.max(best[i + 1][j], best[i][j + 1]));
            }
        }
        List<Match> pairs = new ArrayList<>();
        for (int i = 0, j = 0; i < ours.size() && j < theirs.size(); ) {
            if (scores[i][j] > 0 && best[i][j] == scores[i][j] + best[i + 1][j + 1]) {
                pairs.add(new Match(i++, j++, 1));
            } else if (best[i][j] == best[i + 1][j]) {
                i++;
            } else {
                j++;
            }
        }
        return pairs;
    }

    /**
     * Zero if they cannot be a pair. Where history says that the wanted type was deleted, a live one takes its part only
     * if it looks like a copy. Otherwise someone's offline edits to an unrelated paragraph would land in the restored one.
     */
    private int score(Profile ours, Profile theirs, boolean mustResemble) {
        if (!ours.isSameType(theirs)) {
            return 0;
        }
        if (ours.looksEqual(theirs)) {
            return 2 + 2 * ours.size();
        }
        int sizes = ours.size() + theirs.size();
        int shared = budget.trySpend(sizes) ? ours.shared(theirs) : 0;
        return (mustResemble && 4 * shared < sizes) ? 0 : 1 + 2 * shared;
    }
}
