package io.elysion.realtime.command.codesync;

import static java.util.Objects.requireNonNull;

import io.elysion.realtime.shared.codesync.RoomLayout;
import io.elysion.realtime.shared.crdt.Change;
import io.elysion.realtime.shared.crdt.ContentKind;
import io.elysion.realtime.shared.crdt.Deletion;
import io.elysion.realtime.shared.crdt.Place;
import io.elysion.realtime.shared.crdt.Replica;
import io.elysion.realtime.shared.crdt.Write;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * Checks an editor's change against the layout and limits of a room. Each socket has its own, used on the board's
 * thread.
 */
final class FileRules {
    private static final int MAX_BYTES_PER_UNIT = 3;
    private static final Set<ContentKind> IN_TEXT =
            Set.of(ContentKind.STRING, ContentKind.DELETED, ContentKind.FORMAT, ContentKind.EMBED);

    enum Finding {
        ALLOWED,
        /** It makes a file larger than the database takes. */
        FILE_TOO_LARGE,
        /** It touches the registry, or a file that the room never had. A browser that was on another node can do that. */
        OTHER_FILES,
        /** No CodeSync browser writes this. */
        FOREIGN
    }

    private static final class Growth {
        long addedBytes;
        long deletedUnits;
    }

    /**
     * Edits to a deleted file are accepted. Dropping them would leave a gap in the client's clocks, which blocks all
     * its later edits.
     */
    private Set<String> everRegistered = Set.of();

    Finding check(Change change, Replica room) {
        Map<String, Growth> texts = new HashMap<>();
        boolean touchesRegistry = false;
        for (Write write : change.writes()) {
            Place place = write.place();
            if (place == null) {
                continue;
            }
            if (place.root().equals(RoomLayout.REGISTRY)) {
                touchesRegistry = true;
            } else if (RoomLayout.fileOf(place.root()) == null
                    || place.depth() > 0
                    || place.key() != null
                    || !IN_TEXT.contains(write.kind())) {
                return Finding.FOREIGN;
            } else {
                texts.computeIfAbsent(place.root(), root -> new Growth()).addedBytes += write.textBytes();
            }
        }
        for (Deletion deletion : change.deletions()) {
            touchesRegistry |= deletion.place().root().equals(RoomLayout.REGISTRY);
            Growth growth = texts.get(deletion.place().root());
            if (growth != null && deletion.kind() == ContentKind.STRING) {
                growth.deletedUnits += deletion.length();
            }
        }
        if (touchesRegistry
                || !texts.keySet().stream()
                        .allMatch(root -> isOrWasFile(requireNonNull(RoomLayout.fileOf(root)), room))) {
            return Finding.OTHER_FILES;
        }
        return texts.entrySet().stream().allMatch(text -> fits(text.getKey(), text.getValue(), room))
                ? Finding.ALLOWED
                : Finding.FILE_TOO_LARGE;
    }

    private boolean isOrWasFile(String file, Replica room) {
        if (RoomLayout.isRegistered(room, file) || everRegistered.contains(file)) {
            return true;
        }
        everRegistered = room.keysEverSet(RoomLayout.REGISTRY);
        return everRegistered.contains(file);
    }

    /** Whether the file stays within its limit. An update does not say how many bytes it deletes, so this assumes the most. */
    private static boolean fits(String root, Growth growth, Replica room) {
        long bytes = room.textBytes(root);
        long freed =
                Math.min(MAX_BYTES_PER_UNIT * growth.deletedUnits, growth.deletedUnits + bytes - room.textLength(root));
        return growth.addedBytes <= growth.deletedUnits
                || bytes + growth.addedBytes - freed <= RoomLayout.MAX_FILE_BYTES;
    }
}
