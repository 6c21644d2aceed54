package io.elysion.realtime.shared.crdt;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The last value at each map key, in Yjs's order. Only that one can be live.
 *
 * <p>A value at a key names the one that it overwrites as its left neighbour, so a key's values form a tree. Yjs puts each
 * value before those that overwrite it, and sorts the ones that overwrite the same value by client id.
 */
final class MapKeys {
    private static final long ADDRESS = (1L << Clients.ADDRESS_BITS) - 1;

    /** A stored struct, or the root of the tree, through which paths lead. */
    private record Node(long depth, long address) {}

    /** The path from a candidate towards the root. It has got to {@code at}, from the value {@code via}. */
    private record Path(
            long candidate,
            @Nullable Stored struct,
            long at,
            @Nullable Id via) {}

    private static final Comparator<Node> BY_DEPTH =
            Comparator.comparingLong(Node::depth).thenComparingLong(Node::address);

    private final Clients clients;
    private final Pages pages;

    /** Each entry is the last value's address plus one, below a few bits of the key's hash. */
    private final LongTable table;

    MapKeys(Clients clients, Pages pages) {
        this.clients = clients;
        this.pages = pages;
        table = new LongTable(
                entry -> hashOf(anchorOf(entry)),
                entry -> pages.at(addressOf(entry)).isAtKey());
    }

    /** No address if the key was never set. */
    long lastAt(Place key) {
        long hash = hashOf(key.root(), key.owner(), key.key());
        return addressOf(table.get(hash, entry -> isFor(entry, hash, key)));
    }

    void setLast(Place key, long address) {
        long hash = hashOf(key.root(), key.owner(), key.key());
        table.put(hash, entry -> isFor(entry, hash, key), hash << Clients.ADDRESS_BITS | (address + 1));
    }

    /** The last value of every key, in the order of their addresses. */
    LongStream lasts() {
        return table.entries().map(MapKeys::addressOf).sorted();
    }

    LongTable table() {
        return table;
    }

    /**
     * Which of some values at one key comes last. Their paths are followed only until they meet, and where two meet, one
     * ends. So the cost follows the writes that were concurrent, and no struct is passed twice.
     */
    long lastOf(List<Long> candidates) {
        if (candidates.size() == 1) {
            return candidates.getFirst();
        }
        NavigableMap<Node, Path> paths = new TreeMap<>(BY_DEPTH);
        candidates.forEach(candidate -> follow(candidate, candidate, null, paths));
        while (paths.size() > 1) {
            Path deepest = paths.pollLastEntry().getValue();
            Stored struct = requireNonNull(deepest.struct());
            Id left = struct.header().left();
            long next = left == null ? Clients.NO_ADDRESS : clients.address(left);
            follow(deepest.candidate(), next, clients.idAt(struct.address()), paths);
        }
        return paths.firstEntry().getValue().candidate();
    }

    private void follow(long candidate, long at, @Nullable Id via, NavigableMap<Node, Path> paths) {
        Stored struct = at == Clients.NO_ADDRESS ? null : pages.at(at);
        Node node = struct == null ? new Node(-1, at) : new Node(struct.depth(), struct.address());
        paths.merge(node, new Path(candidate, struct, at, via), this::later);
    }

    private Path later(Path one, Path other) {
        long fork = Math.min(one.at(), other.at());
        Id mine = one.at() == fork ? one.via() : clients.idAt(fork + 1);
        Id theirs = other.at() == fork ? other.via() : clients.idAt(fork + 1);
        if (mine == null || theirs == null) {
            return mine == null ? other : one;
        }
        // Of one client's two writes over the same value, Yjs puts the newer first.
        boolean isLater =
                mine.client() == theirs.client() ? mine.clock() < theirs.clock() : mine.client() > theirs.client();
        return isLater ? one : other;
    }

    private boolean isFor(long entry, long hash, Place key) {
        if ((entry & ~ADDRESS) != hash << Clients.ADDRESS_BITS) {
            return false;
        }
        Header anchor = anchorOf(entry);
        Id owner = key.owner();
        return requireNonNull(key.key()).equals(anchor.key())
                && (owner == null ? key.root().equals(anchor.root()) : owner.equals(anchor.parent()));
    }

    private Header anchorOf(long entry) {
        Stored last = pages.at(addressOf(entry));
        return (last.anchor() == last.address() ? last : pages.at(last.anchor())).header();
    }

    private static long addressOf(long entry) {
        return (entry & ADDRESS) - 1;
    }

    private static long hashOf(Header anchor) {
        return hashOf(anchor.root(), anchor.parent(), anchor.key());
    }

    private static long hashOf(@Nullable String root, @Nullable Id owner, @Nullable String key) {
        long parent = owner == null ? hashOf(0, requireNonNull(root)) : LongTable.hash(owner.client()) + owner.clock();
        return hashOf(parent, requireNonNull(key));
    }

    private static long hashOf(long start, String text) {
        long hash = LongTable.hash(LongTable.hash(start) + text.length());
        for (int i = 0; i < text.length(); i++) {
            hash = LongTable.hash(hash + text.charAt(i));
        }
        return hash;
    }
}
