package io.elysion.realtime.shared.crdt.diff;

import io.elysion.realtime.shared.crdt.content.Content;
import io.elysion.realtime.shared.crdt.content.Json;
import io.elysion.realtime.shared.crdt.content.SharedNode;
import io.elysion.realtime.shared.crdt.content.SharedText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A list or a text by position, as Yjs counts it: one position for each UTF-16 unit, and one for each other item. */
public final class Sequence {

    /** Stands in {@link #units} for an item. A text may have the same character, so only the runs tell for sure. */
    private static final char ITEM = '\uFFFC';

    private final List<SharedText.Run> runs;
    private final int[] starts;
    private final String units;

    public Sequence(List<SharedText.Run> runs) {
        this.runs = runs.stream()
                .filter(run -> !(run instanceof SharedText.Characters characters
                        && characters.text().isEmpty()))
                .toList();
        starts = new int[this.runs.size() + 1];
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < this.runs.size(); i++) {
            if (this.runs.get(i) instanceof SharedText.Characters characters) {
                text.append(characters.text());
            } else {
                text.append(ITEM);
            }
            starts[i + 1] = text.length();
        }
        units = text.toString();
    }

    /** Whether both are shared types, and one can be edited into the other. A type's kind and name never change. */
    public static boolean areSameType(Content one, Content other) {
        return one.isType() && other.isType() && typeOf(one).equals(typeOf(other));
    }

    /** Equal for types that can be edited into each other. */
    static String typeOf(Content type) {
        SharedNode node = SharedNode.of(type);
        return node.type() + " " + node.name();
    }

    public int length() {
        return units.length();
    }

    /** Null where there is a character. */
    public @Nullable Content itemAt(int position) {
        return units.charAt(position) == ITEM && runs.get(runAt(position)) instanceof SharedText.Embedded item
                ? item.content()
                : null;
    }

    public Map<String, Json> formatAt(int position) {
        return runs.get(runAt(position)).format();
    }

    /** The first later position at which the format may be another. */
    public int runEnd(int position) {
        return starts[runAt(position) + 1];
    }

    public List<SharedText.Run> runs(int from, int to) {
        List<SharedText.Run> slice = new ArrayList<>();
        for (int i = runAt(from); starts[i] < to; i++) {
            slice.add(
                    runs.get(i) instanceof SharedText.Characters characters
                            ? new SharedText.Characters(
                                    units.substring(Math.max(from, starts[i]), Math.min(to, starts[i + 1])),
                                    characters.format())
                            : runs.get(i));
        }
        return slice;
    }

    boolean isTypeAt(int position) {
        Content item = itemAt(position);
        return item != null && item.isType();
    }

    int codePointAt(int position) {
        return units.codePointAt(position);
    }

    /** Yjs turns both halves of a surrogate pair into U+FFFD when an edit separates them. */
    boolean splitsPair(int position) {
        return position > 0
                && position < length()
                && Character.isSurrogatePair(units.charAt(position - 1), units.charAt(position));
    }

    int hashAt(int position) {
        Content item = itemAt(position);
        return item == null ? units.charAt(position) : item.hashCode();
    }

    /** Formats do not count, since they can change while the character stays. */
    boolean isEqualAt(int position, Sequence other, int otherPosition) {
        return units.charAt(position) == other.units.charAt(otherPosition)
                && Objects.equals(itemAt(position), other.itemAt(otherPosition));
    }

    boolean canBecomeAt(int position, Sequence other, int otherPosition) {
        Content item = itemAt(position);
        Content otherItem = other.itemAt(otherPosition);
        return (item != null && otherItem != null && item.isType())
                ? areSameType(item, otherItem)
                : isEqualAt(position, other, otherPosition);
    }

    private int runAt(int position) {
        int found = Arrays.binarySearch(starts, position);
        return found >= 0 ? found : -found - 2;
    }
}
