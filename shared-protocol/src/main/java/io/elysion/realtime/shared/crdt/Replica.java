package io.elysion.realtime.shared.crdt;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.elysion.realtime.shared.crdt.content.Content;
import io.elysion.realtime.shared.crdt.content.SharedMap;
import io.elysion.realtime.shared.crdt.content.SharedNode;
import io.elysion.realtime.shared.crdt.content.Value;
import io.elysion.realtime.shared.limit.Job;
import io.elysion.realtime.shared.wire.Lib0Reader;
import io.elysion.realtime.shared.wire.Lib0Writer;
import io.elysion.realtime.shared.wire.MalformedException;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * One copy of a document: yrs's own, and the outline that guards it. One thread uses it at a time. It holds native
 * memory until it is closed.
 */
public final class Replica implements AutoCloseable {

    private interface NativeCall {
        byte[] call(long document, byte[] request);
    }

    private final Outline outline = new Outline();
    private long document = Yrs.create();
    private @Nullable Throwable failure;
    private @Nullable StateVector stateVector;

    public Replica() {}

    /** Throws {@link UnmergeableException} if the state is incomplete or invalid. */
    public static Replica load(Update state) {
        Replica replica = new Replica();
        try {
            replica.merge(state);
            return replica;
        } catch (RuntimeException | Error e) {
            replica.close();
            throw e;
        }
    }

    /** The native memory of all replicas in this process. */
    public static long nativeBytesInUse() {
        return Yrs.bytesInUse();
    }

    /** The largest part of an update that depends on nothing missing, deletions included. */
    public Update completePartOf(Update update) {
        return PendingData.leftOutOf(update, outline());
    }

    /** The encoded bytes of this document's content that a change deletes. Its cost follows the whole document. */
    public long bytesFreedBy(Change change) {
        return change.deletes().isEmpty() ? 0 : DeletedContent.bytesIn(state(), change.deletes());
    }

    Outline outline() {
        requireUsable();
        return outline;
    }

    /** Says what an update would do, at a cost in proportion to it, and changes nothing. */
    public Inspection inspect(Update update) {
        requireUsable();
        Job.current().ifPresent(job -> job.awaitTurn((long) update.structs() * Cost.STRUCT_BYTES));
        return new Inspector(outline, update).inspect();
    }

    /**
     * Returns exactly what changed: the new structs, and all that was deleted, overwritten values included.
     *
     * @throws EngineException if yrs fails
     */
    public Update apply(Change change) {
        if (!change.fits(outline)) {
            throw new IllegalStateException("The change was not inspected against this state");
        }
        // Less than the estimate, whose error must never keep a board from being loaded again.
        Job.current().ifPresent(job -> job.grow(memoryBytes(), change.cost().memoryBytes() * 3 / 4));
        Lib0Writer out = new Lib0Writer(change.newBytes() + 64)
                .writeVarUint(change.arrivals().size());
        change.arrivals().forEach(arrival -> arrival.encode(out));
        int structsEnd = out.size();
        byte[] accepted = change.deletes().write(out).toByteArray();
        byte[] deleted = call(Yrs::apply, accepted);
        try {
            outline.record(change, DeleteSet.scan(new Lib0Reader(deleted), new StructCount(Integer.MAX_VALUE)));
        } catch (RuntimeException | Error e) {
            throw fail(e);
        }
        stateVector = null;
        Job.current().ifPresent(job -> job.grow(memoryBytes(), 0));
        if (Arrays.equals(accepted, structsEnd, accepted.length, deleted, 0, deleted.length)) {
            return new Update(accepted);
        }
        byte[] changed = Arrays.copyOf(accepted, structsEnd + deleted.length);
        System.arraycopy(deleted, 0, changed, structsEnd, deleted.length);
        return new Update(changed);
    }

    /**
     * Inspects and applies. Returns what changed, or null if nothing did.
     *
     * @throws UnmergeableException if the update is incomplete or invalid
     */
    public @Nullable Update merge(Update update) {
        return switch (inspect(update)) {
            case Change change -> apply(change);
            case Unchanged unchanged -> null;
            case Incomplete incomplete ->
                throw new UnmergeableException("The update depends on changes that are missing");
            case Invalid invalid -> throw new UnmergeableException(invalid.reason());
        };
    }

    /** Merges bytes that may be damaged, or build on something missing. */
    public Merge tryMerge(byte[] update) {
        try {
            return merge(Update.scan(update)) == null ? Merge.UNCHANGED : Merge.CHANGED;
        } catch (MalformedException | UnmergeableException e) {
            return Merge.REFUSED;
        }
    }

    public StateVector stateVector() {
        requireUsable();
        if (stateVector == null) {
            stateVector = outline.stateVector();
        }
        return stateVector;
    }

    public Update state() {
        return diff(StateVector.EMPTY);
    }

    /** The structs that a peer lacks, and every deletion. */
    public Update diff(StateVector peer) {
        return new Update(call(Yrs::diff, peer.bytes()));
    }

    /** Measured by the allocator. A tombstone takes about 200 bytes, so this follows the count of writes. */
    public long estimatedNativeBytes() {
        requireUsable();
        return Yrs.bytesOf(document);
    }

    /** What a memory budget counts: that, and the heap of its client ids. */
    public long memoryBytes() {
        return estimatedNativeBytes() + (long) outline.clientCount() * Cost.CLIENT_BYTES;
    }

    /** A root text's characters, without formatting and embeds. */
    public String text(String root) {
        byte[] text = call(Yrs::text, path(root));
        outline.textSizes().measured(root, text.length);
        return new String(text, UTF_8);
    }

    /** A bound on the UTF-8 size of {@link #text}, in constant time. It is exact for ASCII, and after each reading. */
    public long textBytesAtMost(String root) {
        requireUsable();
        return outline.textSizes().atMost(root);
    }

    /** What a root map's entry holds now, or null if nothing. It reads none of the content. */
    public @Nullable ContentKind kindAt(String root, String key) {
        Lib0Reader in = new Lib0Reader(call(Yrs::kind, path(root, key)));
        return in.hasRemaining() ? ContentKind.read(in.readByte(), in) : null;
    }

    /** The keys of a root map, with those that were removed. The cost follows the whole document. */
    public Set<String> keysEverSet(String root) {
        requireUsable();
        return outline.keysEverSet(root);
    }

    /** Every root that has live content, by name. A root's type is not encoded, so it is inferred from what it holds. */
    public Map<String, Content> content() {
        ContentReader reader = read();
        Map<String, Content> roots = reader.readRoots();
        return Collections.unmodifiableMap(
                reader.wasWhole() ? roots : structure().content());
    }

    /** One root. With nothing live in it, nothing tells its type, and it reads as an empty map. */
    public Content content(String root) {
        ContentReader reader = read(root);
        Content content = Objects.requireNonNullElse(reader.readIfPresent(), SharedMap.EMPTY);
        return reader.wasWhole() ? content : structure(root::equals).root(root).content();
    }

    /** The entries or attributes of a root, whatever else it holds. */
    public Map<String, Content> entries(String root) {
        return SharedNode.of(content(root)).attributes();
    }

    /** One entry of a root map. The cost follows the entry, unless a list in it mixes characters and plain values. */
    public @Nullable Content entry(String root, String key) {
        ContentReader reader = read(root, key);
        Content content = reader.readIfPresent();
        return reader.wasWhole()
                ? content
                : Branch.contentOf(
                        requireNonNull(structure(root::equals).root(root).entry(key)));
    }

    /** The document as it is now, with its ids, for {@link Draft#restore}. */
    public Structure structure() {
        return structure(root -> true);
    }

    /**
     * Returns the smallest edit that gives the draft's content, under a fresh client id, and changes nothing. It has no
     * {@linkplain Update#structs structs} if the document has that content already.
     *
     * @throws InexactContentException if the edit would have to guess
     */
    public Update prepare(Draft draft) {
        SmallestEdit edit = new SmallestEdit(structure(draft::names), outline.freshClient(ThreadLocalRandom.current()));
        draft.applyTo(edit);
        return edit.finish();
    }

    /**
     * A copy of the live content with no history, under one fresh client id, in which {@code root.key} is {@code value}.
     * Empty if the copy would lose formats, or if {@code root} is no map.
     */
    public Optional<Update> rebuilt(String root, String key, String value, RandomGenerator random) {
        ContentReader reader = read();
        Map<String, Content> roots = reader.readRoots();
        boolean leftOutFormats = reader.leftOutFormats();
        if (!reader.wasWhole()) {
            Structure structure = structure();
            roots = structure.content();
            leftOutFormats = structure.formats().isExceeded();
        }
        if (leftOutFormats || !(roots.getOrDefault(root, SharedMap.EMPTY) instanceof SharedMap map)) {
            return Optional.empty();
        }
        Map<String, Content> entries = new HashMap<>(map.entries());
        entries.put(key, Value.of(value));
        roots.put(root, new SharedMap(entries));
        ContentWriter writer = new ContentWriter(outline.freshClient(random));
        roots.forEach(writer::root);
        return Optional.of(writer.finish());
    }

    @Override
    public void close() {
        long closing = document;
        document = 0;
        if (closing != 0) {
            Yrs.free(closing);
            // A timer can keep an ended board reachable for minutes.
            outline.clear();
        }
    }

    private Structure structure(Predicate<String> roots) {
        return new Structure(state(), outline, roots);
    }

    private ContentReader read(String... names) {
        return new ContentReader(call(Yrs::read, path(names)));
    }

    private static byte[] path(String... names) {
        Lib0Writer out = new Lib0Writer();
        for (String name : names) {
            out.writeVarString(name);
        }
        return out.toByteArray();
    }

    private byte[] call(NativeCall function, byte[] request) {
        requireUsable();
        try {
            return function.call(document, request);
        } catch (RuntimeException | Error e) {
            throw fail(e);
        }
    }

    private EngineException fail(Throwable cause) {
        failure = cause;
        return new EngineException("The CRDT engine failed", cause);
    }

    private void requireUsable() {
        if (document == 0) {
            throw new IllegalStateException("The replica is closed");
        }
        if (failure != null) {
            throw new EngineException("The CRDT engine failed earlier", failure);
        }
    }
}
