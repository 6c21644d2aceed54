package io.elysion.realtime.command.elysion;

import io.elysion.realtime.shared.crdt.ContentKind;
import io.elysion.realtime.shared.crdt.Deletion;
import io.elysion.realtime.shared.crdt.Place;
import io.elysion.realtime.shared.crdt.Write;
import java.util.List;

/**
 * What a viewer's update touches. A write without a place has no effect, as when someone replies in a thread that was
 * just removed. A write that is deleted already, or loses to another, does have a place, and counts.
 *
 * @param comments it writes inside the comments
 * @param commentsMap it puts a new map at {@code session.comments}
 * @param anythingElse it writes or deletes outside them, or deletes the map itself
 */
record UpdateScope(boolean comments, boolean commentsMap, boolean anythingElse) {
    static final String SESSION = "session";
    static final String COMMENTS = "comments";

    static UpdateScope of(List<Write> writes, List<Deletion> deletions) {
        boolean comments = false;
        boolean commentsMap = false;
        boolean anythingElse =
                deletions.stream().anyMatch(deletion -> !deletion.place().isInside(SESSION, COMMENTS));
        for (Write write : writes) {
            Place place = write.place();
            if (place == null) {
                continue;
            }
            if (place.isInside(SESSION, COMMENTS)) {
                comments = true;
            } else if (place.isEntry(SESSION, COMMENTS) && write.kind() == ContentKind.MAP) {
                commentsMap = true;
            } else {
                anythingElse = true;
            }
        }
        return new UpdateScope(comments, commentsMap, anythingElse);
    }
}
