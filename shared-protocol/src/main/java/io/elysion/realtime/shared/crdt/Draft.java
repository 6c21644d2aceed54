package io.elysion.realtime.shared.crdt;

import io.elysion.realtime.shared.crdt.content.Content;
import io.elysion.realtime.shared.crdt.content.SharedNode;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The content that the server wants some roots of a document to have. {@link Replica#prepare} turns it into the smallest
 * edit. A draft names a root either whole or by its entries and list, and the last wish for the same thing counts.
 */
public final class Draft {

    private final Map<Place, Consumer<SmallestEdit>> parts = new LinkedHashMap<>();
    private final Map<String, Consumer<SmallestEdit>> wholeRoots = new LinkedHashMap<>();
    private final Set<String> roots = new HashSet<>();

    /** Sets a root map's entry. A shared type of the same kind that is there already is edited in place. */
    public Draft set(String root, String key, Content content) {
        return part(root, key, edit -> edit.rootEntry(root, key, content));
    }

    public Draft remove(String root, String key) {
        return part(root, key, edit -> edit.rootEntry(root, key, null));
    }

    /** Gives a root the characters, items or children of a shared type, and leaves its entries or attributes. */
    public Draft replaceList(String root, Content type) {
        SharedNode node = SharedNode.of(type);
        return part(root, null, edit -> edit.rootList(root, node.runs()));
    }

    /** Gives a root all the content of a shared type. What stays is found by comparing content. */
    public Draft replace(String root, Content type) {
        SharedNode node = SharedNode.of(type);
        return whole(root, edit -> edit.root(root, node));
    }

    /**
     * Gives a root the content that it has in {@code past}. Whatever is alive in both under one id stays, and the rest is
     * compared by content, so the two need not share a history. The records of {@code Y.PermanentUserData} are left as
     * they are.
     */
    public Draft restore(String root, Structure past) {
        return whole(root, edit -> edit.restoreRoot(root, past));
    }

    boolean names(String root) {
        return roots.contains(root);
    }

    void applyTo(SmallestEdit edit) {
        wholeRoots.values().forEach(wish -> wish.accept(edit));
        parts.values().forEach(wish -> wish.accept(edit));
    }

    private Draft part(String root, @Nullable String key, Consumer<SmallestEdit> wish) {
        requireOneWay(root, !wholeRoots.containsKey(root));
        parts.put(new Place(root, key), wish);
        roots.add(root);
        return this;
    }

    private Draft whole(String root, Consumer<SmallestEdit> wish) {
        requireOneWay(root, wholeRoots.containsKey(root) || !roots.contains(root));
        wholeRoots.put(root, wish);
        roots.add(root);
        return this;
    }

    private static void requireOneWay(String root, boolean holds) {
        if (!holds) {
            throw new IllegalArgumentException("The draft names the root " + root + " both whole and in parts");
        }
    }
}
