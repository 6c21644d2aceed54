package io.elysion.realtime.shared.crdt;

import io.elysion.realtime.shared.crdt.content.Json;
import io.elysion.realtime.shared.crdt.content.SharedText;
import io.elysion.realtime.shared.crdt.diff.Match;
import io.elysion.realtime.shared.crdt.diff.Sequence;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Walks one live list from left to right, and writes the inserts, deletions and format marks that turn it into the wanted
 * one. Marks that are right already stay.
 */
final class ListEdit {

    private final ContentWriter writer;
    private final Parent parent;
    private final List<Item> items;
    private final Sequence wanted;

    /** The walk stands before clock {@code offset} of {@code items[index]}, and after the id {@code left}. */
    private int index;

    private int offset;
    private @Nullable Id left;

    /** The formats of the last character or item that stays or is new, and the live marks passed since then. */
    private Map<String, Json> inForce = Map.of();

    private final List<Item> passedMarks = new ArrayList<>();

    ListEdit(ContentWriter writer, Branch live, Sequence wanted) {
        this.writer = writer;
        this.parent = live.asParent();
        this.items = live.list();
        this.wanted = wanted;
    }

    /** Takes the stretches that stay, in order. */
    void write(List<Match> kept) {
        int livePosition = 0;
        int wantedPosition = 0;
        for (Match match : kept) {
            insert(wantedPosition, match.wanted());
            delete(match.live() - livePosition);
            keep(match.wanted(), match.wantedEnd());
            livePosition = match.liveEnd();
            wantedPosition = match.wantedEnd();
        }
        insert(wantedPosition, wanted.length());
        delete(Integer.MAX_VALUE);
        switchFormats(Map.of());
    }

    /** New content goes before what it replaces and before tombstones, so text that someone appends to those follows it. */
    private void insert(int from, int to) {
        if (from == to) {
            return;
        }
        List<SharedText.Run> runs = wanted.runs(from, to);
        Map<String, Json> format = runs.getFirst().format();
        passMarksToward(format);
        switchFormats(format);
        ContentWriter.Cursor cursor = cursor();
        inForce = cursor.writeRuns(format, runs);
        left = cursor.left();
    }

    private void delete(int count) {
        for (int rest = count; rest > 0 && passUncounted(); ) {
            int length = Math.min(rest, items.get(index).length() - offset);
            writer.delete(items.get(index).id().plus(offset), length);
            pass(length);
            rest -= length;
        }
    }

    private void keep(int from, int to) {
        for (int position = from; position < to && passUncounted(); ) {
            switchFormats(wanted.formatAt(position));
            int length = Math.min(
                    Math.min(to, wanted.runEnd(position)) - position,
                    items.get(index).length() - offset);
            pass(length);
            position += length;
        }
    }

    /** Passes the live marks ahead that help to switch to a format, so that they need not be written again. */
    private void passMarksToward(Map<String, Json> format) {
        Map<String, Json> needed = ContentWriter.marksBetween(inForce, format);
        for (int ahead = index; ahead < items.size() && !items.get(ahead).isCounted(); ahead++) {
            if (items.get(ahead).payload() instanceof Item.Mark mark) {
                if (!isNeeded(mark, needed)) {
                    return;
                }
                while (index <= ahead) {
                    passWhole();
                }
            }
        }
    }

    /** Makes {@code format} the one in force here. Of the passed marks, only those stay that this needs. */
    private void switchFormats(Map<String, Json> format) {
        if (passedMarks.isEmpty() && format.equals(inForce)) {
            return;
        }
        Map<String, Json> needed = ContentWriter.marksBetween(inForce, format);
        for (Item item : passedMarks.reversed()) {
            if (item.payload() instanceof Item.Mark mark && isNeeded(mark, needed)) {
                needed.remove(mark.key());
            } else {
                writer.delete(item.id(), 1);
            }
        }
        passedMarks.clear();
        ContentWriter.Cursor cursor = cursor();
        cursor.writeMarks(needed);
        left = cursor.left();
        inForce = format;
    }

    private static boolean isNeeded(Item.Mark mark, Map<String, Json> needed) {
        return (TextRuns.isEnd(mark.value()) ? TextRuns.END : mark.value()).equals(needed.get(mark.key()));
    }

    private ContentWriter.Cursor cursor() {
        return writer.between(
                parent, left, index < items.size() ? items.get(index).id().plus(offset) : null);
    }

    /** Passes tombstones and marks. Returns false at the end of the list. */
    private boolean passUncounted() {
        while (index < items.size() && !items.get(index).isCounted()) {
            passWhole();
        }
        return index < items.size();
    }

    private void passWhole() {
        Item item = items.get(index);
        if (item.payload() instanceof Item.Mark) {
            passedMarks.add(item);
        }
        pass(item.length());
    }

    private void pass(int clocks) {
        Item item = items.get(index);
        offset += clocks;
        left = item.id().plus(offset - 1);
        if (offset == item.length()) {
            index++;
            offset = 0;
        }
    }
}
