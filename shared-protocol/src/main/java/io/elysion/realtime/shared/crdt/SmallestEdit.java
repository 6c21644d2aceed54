package io.elysion.realtime.shared.crdt;

import static java.util.Objects.requireNonNull;

import io.elysion.realtime.shared.crdt.content.Content;
import io.elysion.realtime.shared.crdt.content.SharedMap;
import io.elysion.realtime.shared.crdt.content.SharedNode;
import io.elysion.realtime.shared.crdt.content.SharedText;
import io.elysion.realtime.shared.crdt.diff.Aligner;
import io.elysion.realtime.shared.crdt.diff.Match;
import io.elysion.realtime.shared.crdt.diff.Sequence;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Works out one update that gives a document the wanted content and touches nothing else. Whatever stays keeps its id, at
 * every depth, since cursors, comment anchors, undo stacks and offline edits all point at ids.
 *
 * <p>In a restore, {@code past} is the type that the wanted content was read from. Otherwise it is null.
 */
final class SmallestEdit {

    private final Structure document;
    private final ContentWriter writer;
    private final Aligner aligner = new Aligner();
    private final SplitBudget splits = new SplitBudget();

    SmallestEdit(Structure document, long client) {
        this.document = document;
        this.writer = new ContentWriter(client);
    }

    void root(String root, SharedNode wanted) {
        editType(document.root(root), wanted, null);
    }

    void restoreRoot(String root, Structure past) {
        Branch old = past.root(root);
        SharedNode wanted = SharedNode.of(old.content());
        requireExact(past);
        editType(document.root(root), wanted, old);
    }

    void rootEntry(String root, String key, @Nullable Content wanted) {
        editEntry(document.root(root), key, wanted, null);
    }

    void rootList(String root, List<SharedText.Run> wanted) {
        editList(document.root(root), wanted, null);
    }

    Update finish() {
        requireExact(document);
        return writer.finish();
    }

    private void editType(Branch live, SharedNode wanted, @Nullable Branch past) {
        Set<String> keys = new TreeSet<>(live.keys());
        keys.addAll(wanted.attributes().keySet());
        keys.forEach(key -> editEntry(live, key, wanted.attributes().get(key), past));
        editList(live, wanted.runs(), past);
    }

    private void editEntry(Branch live, String key, @Nullable Content wanted, @Nullable Branch past) {
        Item entry = live.entry(key);
        Content current = entry == null ? null : Branch.contentOf(entry);
        if (Objects.equals(current, wanted) || (past != null && PermanentUserData.isRecord(current))) {
            return;
        }
        if (entry != null
                && wanted != null
                && entry.payload() instanceof Item.Nested(Branch nested)
                && Sequence.areSameType(nested.content(), wanted)) {
            editType(nested, SharedNode.of(wanted), past == null ? null : branchOf(requireNonNull(past.entry(key))));
            return;
        }
        if (entry != null && wanted == null && past != null && PermanentUserData.holdsRecord(current)) {
            Branch holder = branchOf(entry);
            editType(holder, SharedNode.of(SharedMap.EMPTY), new Branch(document, holder.asParent()));
            return;
        }
        if (entry != null) {
            writer.delete(entry.id(), entry.length());
        }
        if (wanted != null) {
            Id previous = entry == null ? live.lastTombstone(key) : entry.id().plus(entry.length() - 1);
            writer.entry(live.asParent(), key, previous, wanted);
        }
    }

    private void editList(Branch live, List<SharedText.Run> wantedRuns, @Nullable Branch past) {
        if (live.runs().equals(wantedRuns)) {
            return;
        }
        Sequence current = new Sequence(live.runs());
        Sequence wanted = new Sequence(wantedRuns);
        ListIndex liveItems = new ListIndex(live.list());
        ListIndex pastItems = new ListIndex(past == null ? List.of() : past.list());
        IntPredicate wasDeleted = position ->
                past != null && document.hasSeen(pastItems.itemAt(position).id());

        List<Match> kept =
                splits.affordable(aligner.align(current, wanted, liveItems.sameIds(pastItems), wasDeleted), liveItems);
        new ListEdit(writer, live, wanted).write(kept);

        for (Match match : kept) {
            for (int offset = 0; offset < match.length(); offset++) {
                Content item = wanted.itemAt(match.wanted() + offset);
                if (item != null && item.isType() && !item.equals(current.itemAt(match.live() + offset))) {
                    editType(
                            branchOf(liveItems.itemAt(match.live() + offset)),
                            SharedNode.of(item),
                            past == null ? null : branchOf(pastItems.itemAt(match.wanted() + offset)));
                }
            }
        }
    }

    private static Branch branchOf(Item type) {
        return ((Item.Nested) type.payload()).branch();
    }

    private static void requireExact(Structure structure) {
        if (structure.formats().isExceeded()) {
            throw new InexactContentException();
        }
    }
}
