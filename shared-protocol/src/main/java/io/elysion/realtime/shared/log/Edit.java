package io.elysion.realtime.shared.log;

import io.elysion.realtime.shared.board.Author;
import io.elysion.realtime.shared.crdt.Replica;
import io.elysion.realtime.shared.crdt.Update;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What an entry of the log says: a complete change, and who made it.
 *
 * @param origins of a restore or a revert, the encoded {@code Origins} of the content that it brings back; else empty
 */
public record Edit(Kind kind, Author author, byte[] update, byte[] origins) {

    private static final byte[] NO_ORIGINS = {};

    public Edit(Kind kind, Author author, byte[] update) {
        this(kind, author, update, NO_ORIGINS);
    }

    public Edit withOrigins(byte[] encoded) {
        return new Edit(kind, author, update, encoded);
    }

    public Edit withUpdate(Update other) {
        return new Edit(kind, author, other.bytes(), origins);
    }

    public enum Kind {
        /** From a client. */
        EDIT,
        /** From a client's sync reply, which may pass on what others wrote. */
        SYNCED,
        /** The server's own: a restore, a seeded file. */
        SERVER,
        /** From a node of Elysion's Node.js service. */
        RELAYED,
        /** Found in the store or on a node, and missing from the log. Its authors are unknown. */
        RECOVERED;

        private final String label = name().toLowerCase(Locale.ROOT);

        public String label() {
            return label;
        }

        /** The user whose new client ids are in an edit of this kind, if that is known. */
        public @Nullable String writerOf(Author author) {
            return this == EDIT ? author.user() : null;
        }

        public static Kind of(String label) {
            return valueOf(label.toUpperCase(Locale.ROOT));
        }
    }

    /** The client ids that first write in this edit, whose update the document is about to take, with their user. */
    public Map<Long, String> newAuthorsIn(Update scanned, Replica document) {
        String user = kind.writerOf(author);
        return user == null
                ? Map.of()
                : scanned.clients().stream()
                        .filter(client -> document.clock(client) == 0)
                        .collect(Collectors.toMap(client -> client, client -> user));
    }

    public static Edit recovered(Update update) {
        return new Edit(Kind.RECOVERED, Author.SERVER, update.bytes());
    }
}
