package io.elysion.realtime.command.codesync;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.elysion.realtime.shared.codesync.FileRows;
import io.elysion.realtime.shared.codesync.RoomLayout;
import io.elysion.realtime.shared.crdt.Draft;
import io.elysion.realtime.shared.crdt.Replica;
import io.elysion.realtime.shared.crdt.Seed;
import io.elysion.realtime.shared.crdt.Update;
import io.elysion.realtime.shared.crdt.content.SharedText;
import io.elysion.realtime.shared.crdt.content.Value;
import io.elysion.realtime.shared.limit.RareWarning;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Builds the server's own edits to a room's files. Each method returns null if there is nothing to change. */
final class FileEdits {
    private static final RareWarning LEFT_OUT = new RareWarning(LoggerFactory.getLogger(FileEdits.class));

    /** Two root names, a key and the headers of two structs. */
    private static final int SEED_OVERHEAD_BYTES = 128;

    /** Client ids for seeds start here: within JavaScript's 53 bits, and above the 32 bits that browsers pick from. */
    private static final long SEED_CLIENTS = 1L << 52;

    private FileEdits() {}

    /** What a file adds to the encoded room. */
    static long bytesOf(FileRows.Row file) {
        return (long) file.code().getBytes(UTF_8).length + SEED_OVERHEAD_BYTES;
    }

    /** A file that is too large to be saved is not added to the room, so that no save overwrites its row. */
    static boolean fits(String room, FileRows.Row file, long freeBytes) {
        if (bytesOf(file) > Math.min(freeBytes, RoomLayout.MAX_FILE_BYTES + SEED_OVERHEAD_BYTES)) {
            LEFT_OUT.next()
                    .addKeyValue("boardId", room)
                    .addKeyValue("fileId", file.id())
                    .log("A file is too large to be opened in its room");
            return false;
        }
        return true;
    }

    /** Registers files that the room never had. Nodes that seed the same text write the same bytes, which merge into one. */
    static @Nullable Update seed(Replica room, List<FileRows.Row> files) {
        if (files.isEmpty()) {
            return null;
        }
        try (Replica seeds = new Replica()) {
            for (FileRows.Row file : files) {
                seeds.merge(Seed.of(
                        clientOf(file, room),
                        RoomLayout.textOf(file.id()),
                        file.code(),
                        RoomLayout.REGISTRY,
                        file.id()));
            }
            return seeds.state();
        }
    }

    private static long clientOf(FileRows.Row file, Replica room) {
        long client =
                SEED_CLIENTS | (ByteBuffer.wrap(sha256(file.id() + file.code())).getLong() & (SEED_CLIENTS - 1));
        // The id follows from the text, so a client could have used it already.
        while (room.stateVector().clock(client) > 0) {
            client = SEED_CLIENTS | ((client + 1) & (SEED_CLIENTS - 1));
        }
        return client;
    }

    private static byte[] sha256(String text) {
        try {
            return MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JVM has SHA-256", e);
        }
    }

    /**
     * Registers files that were deleted and exist again. It cannot use a seed, whose map entry could lose against the
     * deleted one.
     */
    static @Nullable Update restore(Replica room, List<FileRows.Row> files) {
        Draft edit = new Draft();
        for (FileRows.Row file : files) {
            edit.replaceList(RoomLayout.textOf(file.id()), SharedText.plain(file.code()))
                    .set(RoomLayout.REGISTRY, file.id(), Value.of(true));
        }
        return files.isEmpty() ? null : room.prepare(edit);
    }

    /** Unregisters files, and empties the text of every file that is gone, which would otherwise fill the room. */
    static @Nullable Update remove(Replica room, Set<String> deleted) {
        List<String> gone = leftovers(room, deleted);
        Draft edit = new Draft();
        gone.forEach(file ->
                edit.remove(RoomLayout.REGISTRY, file).replaceList(RoomLayout.textOf(file), SharedText.plain("")));
        return gone.isEmpty() ? null : room.prepare(edit);
    }

    /** The files that are gone, but still registered or not emptied. It reads no content. */
    static List<String> leftovers(Replica room, Set<String> deleted) {
        return room.keysEverSet(RoomLayout.REGISTRY).stream()
                .filter(file -> RoomLayout.isRegistered(room, file)
                        ? deleted.contains(file)
                        : room.textLength(RoomLayout.textOf(file)) > 0)
                .toList();
    }
}
