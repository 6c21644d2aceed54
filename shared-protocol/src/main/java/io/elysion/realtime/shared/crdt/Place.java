package io.elysion.realtime.shared.crdt;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Where content lies: at one key, or in the list, of one shared type. The entry {@code session.comments} has the path
 * {@code [session, comments]}; whatever is inside the type stored there has a longer one. Two types that were stored at
 * one key in turn give their content equal paths, but not equal places.
 */
public final class Place {

    private final String root;
    private final @Nullable Place parent;
    private final @Nullable Id owner;
    private final @Nullable String key;
    private final @Nullable Id anchor;
    private final int depth;

    /** Directly in a root type, to look up or compare with. */
    Place(String root, @Nullable String key) {
        this(root, key, null);
    }

    Place(String root, @Nullable String key, @Nullable Id anchor) {
        this(root, null, null, key, anchor);
    }

    private Place(String root, @Nullable Place parent, @Nullable Id owner, @Nullable String key, @Nullable Id anchor) {
        this.anchor = anchor;
        this.root = root;
        this.parent = parent;
        this.owner = owner;
        this.key = key;
        this.depth = parent == null ? 0 : parent.depth + 1;
    }

    /** A place within the type {@code owner}, which lies here. */
    Place inside(Id owner, @Nullable String key, Id anchor) {
        return new Place(root, this, owner, key, anchor);
    }

    public String root() {
        return root;
    }

    /** The place of the type that holds this one, or null directly in a root. */
    public @Nullable Place parent() {
        return parent;
    }

    /** The map key or XML attribute, or null in a list or text. */
    public @Nullable String key() {
        return key;
    }

    /** How many nested types lie around it: 0 directly in a root. */
    public int depth() {
        return depth;
    }

    /** The root's name, and then the key at each level, null for a list. */
    public List<@Nullable String> path() {
        @Nullable String[] path = new String[depth + 2];
        path[0] = root;
        for (Place place = this; place != null; place = place.parent) {
            path[place.depth + 1] = place.key;
        }
        return Collections.unmodifiableList(Arrays.<@Nullable String>asList(path));
    }

    /** Whether this is the entry {@code root.key} itself. */
    public boolean isEntry(String root, String key) {
        return parent == null && this.root.equals(root) && key.equals(this.key);
    }

    /** Whether this lies, at any depth, within a type stored at {@code root.key}. */
    public boolean isInside(String root, String key) {
        return parent != null && (parent.isEntry(root, key) || parent.isInside(root, key));
    }

    /** A struct here whose header names the parent and key. Equal places may have different anchors. */
    Id anchor() {
        return Objects.requireNonNull(anchor);
    }

    @Nullable
    Id owner() {
        return owner;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Place that
                && Objects.equals(owner, that.owner)
                && Objects.equals(key, that.key)
                && root.equals(that.root);
    }

    @Override
    public int hashCode() {
        return Objects.hash(root, owner, key);
    }

    @Override
    public String toString() {
        return path().toString();
    }
}
