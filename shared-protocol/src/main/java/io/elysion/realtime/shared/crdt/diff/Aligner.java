package io.elysion.realtime.shared.crdt.diff;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * Decides what stays when a live list becomes a wanted one. It starts from the matches that the caller knows, and searches
 * each gap between them in finer and finer steps. One instance serves all lists of one edit, which share its budgets.
 * When those run out, the search gets coarser and the edit larger, but it is still right.
 */
public final class Aligner {

    private enum Step {
        LINES,
        WORDS,
        TYPES,
        CHARACTERS
    }

    private static final List<Step> STEPS = List.of(Step.values());

    /** Below this length, lines are skipped: a blank line that matches could keep two similar paragraphs apart. */
    private static final int SHORT_TEXT = 1 << 14;

    // Each is about a second of work.
    private final Budget tokenComparisons = new Budget(1L << 26);
    private final Budget featureComparisons = new Budget(1L << 28);

    /**
     * Returns the stretches that stay, in order. They have equal characters and values, or types of one kind and name,
     * and separate no surrogate pair.
     *
     * @param known stretches that have the same ids in both lists, in the order of the wanted list
     * @param wasDeleted whether the live document once had the type at a wanted position, under an id that is now dead
     */
    public List<Match> align(Sequence live, Sequence wanted, List<Match> known, IntPredicate wasDeleted) {
        Search search = new Search(live, wanted, new TypePairing(live, wanted, wasDeleted, featureComparisons));
        search.around(search.verified(known), new Gap(0, live.length(), 0, wanted.length()), STEPS);
        return search.found;
    }

    private final class Search {

        private final Sequence live;
        private final Sequence wanted;
        private final TypePairing types;
        private final List<Match> found = new ArrayList<>();

        Search(Sequence live, Sequence wanted, TypePairing types) {
            this.live = live;
            this.wanted = wanted;
            this.types = types;
        }

        void around(List<Match> matches, Gap gap, List<Step> steps) {
            gap.split(matches, smaller -> refine(smaller, steps), this::add);
        }

        /** Ids may have been reused, and hashes collide. This keeps the parts of matches that hold, and are in order. */
        List<Match> verified(List<Match> matches) {
            List<Match> verified = new ArrayList<>();
            for (Match match : matches) {
                if (!verified.isEmpty() && match.live() < verified.getLast().liveEnd()) {
                    continue;
                }
                int start = 0;
                for (int i = 0; i <= match.length(); i++) {
                    if (i == match.length() || !live.canBecomeAt(match.live() + i, wanted, match.wanted() + i)) {
                        Match part = withWholePairs(new Match(match.live() + start, match.wanted() + start, i - start));
                        if (part.length() > 0) {
                            verified.add(part);
                        }
                        start = i + 1;
                    }
                }
            }
            return verified;
        }

        private Match withWholePairs(Match match) {
            int skipped = splitsPair(match.live(), match.wanted()) ? 1 : 0;
            int dropped = splitsPair(match.liveEnd(), match.wantedEnd()) ? 1 : 0;
            return new Match(match.live() + skipped, match.wanted() + skipped, match.length() - skipped - dropped);
        }

        private boolean splitsPair(int livePosition, int wantedPosition) {
            return live.splitsPair(livePosition) || wanted.splitsPair(wantedPosition);
        }

        private void refine(Gap gap, List<Step> steps) {
            if (gap.shorterLength() == 0) {
                return;
            }
            int prefix = commonPrefix(gap);
            int suffix = commonSuffix(gap, gap.shorterLength() - prefix);
            Gap middle = new Gap(
                    gap.live() + prefix, gap.liveEnd() - suffix, gap.wanted() + prefix, gap.wantedEnd() - suffix);
            add(new Match(gap.live(), gap.wanted(), prefix));
            if (middle.shorterLength() > 0 && !steps.isEmpty()) {
                around(search(middle, steps.getFirst()), middle, steps.subList(1, steps.size()));
            }
            add(new Match(middle.liveEnd(), middle.wantedEnd(), suffix));
        }

        private int commonPrefix(Gap gap) {
            int length = 0;
            while (length < gap.shorterLength() && live.isEqualAt(gap.live() + length, wanted, gap.wanted() + length)) {
                length++;
            }
            return length > 0 && splitsPair(gap.live() + length, gap.wanted() + length) ? length - 1 : length;
        }

        private int commonSuffix(Gap gap, int limit) {
            int length = 0;
            while (length < limit && live.isEqualAt(gap.liveEnd() - length - 1, wanted, gap.wantedEnd() - length - 1)) {
                length++;
            }
            return length > 0 && splitsPair(gap.liveEnd() - length, gap.wantedEnd() - length) ? length - 1 : length;
        }

        private List<Match> search(Gap gap, Step step) {
            return switch (step) {
                case LINES -> gap.longerLength() > SHORT_TEXT ? sharedTokens(gap, Tokens.Size.LINE) : List.of();
                // For a few types, pairing does better: it does not let two equal empty paragraphs decide.
                case WORDS -> holdsFewTypesOnly(gap) ? List.of() : sharedTokens(gap, Tokens.Size.WORD);
                case TYPES -> types.matches(gap);
                case CHARACTERS -> gap.longerLength() > SHORT_TEXT ? List.of() : sharedCharacters(gap);
            };
        }

        private boolean holdsFewTypesOnly(Gap gap) {
            return gap.longerLength() <= TypePairing.WINDOW
                    && TypePairing.typesIn(live, gap.live(), gap.liveEnd()).length == gap.liveLength()
                    && TypePairing.typesIn(wanted, gap.wanted(), gap.wantedEnd()).length == gap.wantedLength();
        }

        /** Unrelated words share letters by chance. Keeping those would only cut the text into pieces. */
        private List<Match> sharedCharacters(Gap gap) {
            List<Match> matches = sharedTokens(gap, Tokens.Size.CHARACTER);
            return 2 * matches.stream().mapToInt(Match::length).sum() >= gap.longerLength() ? matches : List.of();
        }

        private List<Match> sharedTokens(Gap gap, Tokens.Size size) {
            Tokens ours = Tokens.of(live, gap.live(), gap.liveEnd(), size);
            Tokens theirs = Tokens.of(wanted, gap.wanted(), gap.wantedEnd(), size);
            return ours == null || theirs == null
                    ? List.of()
                    : verified(new TokenDiff(ours, theirs, tokenComparisons).matches());
        }

        private void add(Match match) {
            Match last = found.isEmpty() ? null : found.getLast();
            if (last != null && last.liveEnd() == match.live() && last.wantedEnd() == match.wanted()) {
                found.set(found.size() - 1, new Match(last.live(), last.wanted(), last.length() + match.length()));
            } else if (match.length() > 0) {
                found.add(match);
            }
        }
    }
}
