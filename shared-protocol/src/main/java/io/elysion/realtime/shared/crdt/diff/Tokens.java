package io.elysion.realtime.shared.crdt.diff;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A range of a sequence, cut into lines, words or characters. An item that is no character is always its own token. */
final class Tokens {

    enum Size {
        LINE,
        /** With the spaces after it, so that two texts do not match by their spaces alone. */
        WORD,
        CHARACTER
    }

    /** Bounds the memory of one comparison. */
    private static final int MAX_COUNT = 1 << 19;

    private final int[] starts;
    private final int[] hashes;

    private Tokens(Sequence sequence, int[] starts) {
        this.starts = starts;
        hashes = new int[starts.length - 1];
        for (int token = 0; token < hashes.length; token++) {
            for (int position = starts[token]; position < starts[token + 1]; position++) {
                hashes[token] = 31 * hashes[token] + sequence.hashAt(position);
            }
        }
    }

    /** Null if there would be too many. */
    static @Nullable Tokens of(Sequence sequence, int from, int to, Size size) {
        int[] starts = new int[Math.min(to - from, MAX_COUNT) + 1];
        int count = 0;
        for (int position = from; position < to; position = endOfToken(sequence, position, to, size)) {
            if (count == MAX_COUNT) {
                return null;
            }
            starts[count++] = position;
        }
        starts[count] = to;
        return new Tokens(sequence, Arrays.copyOf(starts, count + 1));
    }

    int count() {
        return hashes.length;
    }

    /** Also takes {@link #count}, for the end of the last token. */
    int start(int token) {
        return starts[token];
    }

    /** Tokens are compared by this alone. {@link Aligner} checks the content of whatever matched. */
    long fingerprint(int token) {
        return ((long) (starts[token + 1] - starts[token]) << 32) | Integer.toUnsignedLong(hashes[token]);
    }

    private static int endOfToken(Sequence sequence, int start, int limit, Size size) {
        int last = sequence.codePointAt(start);
        int end = start + Character.charCount(last);
        if (sequence.itemAt(start) != null) {
            return end;
        }
        while (end < limit && sequence.itemAt(end) == null && continues(last, sequence.codePointAt(end), size)) {
            last = sequence.codePointAt(end);
            end += Character.charCount(last);
        }
        return Math.min(end, limit);
    }

    private static boolean continues(int last, int next, Size size) {
        return switch (size) {
            case LINE -> last != '\n';
            case WORD -> next == ' ' || (isInWord(last) && isInWord(next));
            case CHARACTER -> false;
        };
    }

    private static boolean isInWord(int codePoint) {
        return Character.isLetterOrDigit(codePoint) && !Character.isIdeographic(codePoint);
    }
}
