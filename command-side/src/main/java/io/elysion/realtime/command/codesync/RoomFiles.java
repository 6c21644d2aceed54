package io.elysion.realtime.command.codesync;

import io.elysion.realtime.command.document.BoardHandle;
import io.elysion.realtime.shared.board.Author;
import io.elysion.realtime.shared.codesync.FileRows;
import io.elysion.realtime.shared.codesync.RoomLayout;
import io.elysion.realtime.shared.codesync.Uuids;
import io.elysion.realtime.shared.crdt.Replica;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;

/**
 * Keeps a room's registry of files in step with the rows in Supabase. Calls block.
 *
 * <p>The order of reads matters. A save changes a row together with a snapshot that registers it, so a row that is read
 * <i>before</i> the snapshot and is unregistered there still has its first text. And only a file that was registered
 * <i>before</i> the rows were read can be known to be deleted.
 */
record RoomFiles(FileRows rows, int roomBytes) {

    /** Registers the room's new files, and unregisters the deleted ones. */
    void reconcile(BoardHandle room) {
        Set<String> missing = removeDeleted(room);
        if (missing.isEmpty()) {
            return;
        }
        // The last eighth of the room is kept free for typing. Files that do not fit are added when someone opens them.
        long limit = roomBytes * 7L / 8;
        String name = room.id().name();
        AtomicLong free = new AtomicLong(limit);
        List<FileRows.Row> files = new ArrayList<>();
        rows.forEach(name, file -> {
            if (missing.contains(file.id()) && FileEdits.fits(name, file, free.get())) {
                free.addAndGet(-FileEdits.bytesOf(file));
                files.add(file);
            }
        });
        register(room, Author.SERVER, files, limit);
    }

    /** Unregisters the files whose rows are gone. Returns the files that have a row and are not registered. */
    Set<String> removeDeleted(BoardHandle room) {
        Set<String> registered = room.read(Author.SERVER, view -> RoomLayout.registered(view.replica()))
                .join();
        Set<String> present = rows.ids(room.id().name());
        Set<String> deleted =
                registered.stream().filter(file -> !present.contains(file)).collect(Collectors.toSet());
        // An edit reserves memory for reading the whole room, which would keep a worn room from opening on a full node.
        if (!room.read(Author.SERVER, view -> FileEdits.leftovers(view.replica(), deleted))
                .join()
                .isEmpty()) {
            room.edit(Author.SERVER, view -> FileEdits.remove(view.replica(), deleted))
                    .join();
        }
        return present.stream()
                .filter(file -> Uuids.isCanonical(file) && !registered.contains(file))
                .collect(Collectors.toSet());
    }

    /** Registers one file, if it is this room's. */
    void open(BoardHandle room, Author author, String file) {
        if (!room.read(author, view -> RoomLayout.isRegistered(view.replica(), file))
                .join()) {
            String name = room.id().name();
            Optional<FileRows.Row> row = rows.find(name, file).filter(found -> FileEdits.fits(name, found, roomBytes));
            register(room, author, row.stream().toList(), roomBytes);
        }
    }

    private static void register(BoardHandle room, Author author, List<FileRows.Row> files, long limit) {
        if (files.isEmpty()) {
            return;
        }
        Set<String> known = room.read(author, view -> view.replica().keysEverSet(RoomLayout.REGISTRY))
                .join();
        Map<Boolean, List<FileRows.Row>> byWasKnown =
                files.stream().collect(Collectors.partitioningBy(file -> known.contains(file.id())));
        byWasKnown.forEach((wasKnown, some) -> {
            if (!some.isEmpty()) {
                room.editExclusively(author, view -> {
                            List<FileRows.Row> due =
                                    unregisteredThatFit(room.id().name(), view.replica(), some, limit);
                            return wasKnown
                                    ? FileEdits.restore(view.replica(), due)
                                    : FileEdits.seed(view.replica(), due);
                        })
                        .join();
            }
        });
    }

    private static List<FileRows.Row> unregisteredThatFit(
            String name, Replica room, List<FileRows.Row> files, long limit) {
        long free = limit - room.state().size();
        List<FileRows.Row> due = new ArrayList<>();
        for (FileRows.Row file : files) {
            if (!RoomLayout.isRegistered(room, file.id()) && FileEdits.fits(name, file, free)) {
                free -= FileEdits.bytesOf(file);
                due.add(file);
            }
        }
        return due;
    }
}
