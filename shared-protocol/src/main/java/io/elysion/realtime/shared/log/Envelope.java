package io.elysion.realtime.shared.log;

import static java.util.Objects.requireNonNull;

import io.elysion.realtime.shared.board.Author;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A message on a doc or presence channel. The first three fields are those of Elysion's Node.js service, which ignores
 * the rest.
 *
 * @param v absent when the Node.js service sent it
 * @param logged present when {@code data} is the update of a log entry
 * @param users on a presence channel, whose each client id is
 */
public record Envelope(
        String from,
        @Nullable String type,
        byte[] data,
        @Nullable Integer v,
        @Nullable Map<Long, String> users,
        @Nullable Logged logged) {

    public static final String UPDATE = "update";
    public static final String RESET = "reset";

    /** Sent with its state vector by a server that has just opened the board. Others answer a hello with an update, then this. */
    public static final String HELLO = "hello";

    public static final String HELLO_ACK = "hello-ack";

    /** Every other type on a doc channel is a notice for the board's clients. */
    public static final Set<String> SYNC_TYPES = Set.of(UPDATE, RESET, HELLO, HELLO_ACK);

    static final int VERSION = 1;

    /** The append script adds {@code number}, {@code prev} and {@code at}, since only it knows them. */
    public record Logged(
            String kind,
            @Nullable String user,
            String append,
            @Nullable Long number,
            @Nullable String prev,
            @Nullable Long at) {
        public Logged {
            requireNonNull(kind);
            requireNonNull(append);
        }
    }

    public Envelope {
        requireNonNull(from);
        requireNonNull(data);
    }

    public static Envelope of(String from, String type, byte[] data) {
        return new Envelope(from, type, data, VERSION, null, null);
    }

    public static Envelope ofPresence(String from, byte[] frame, Map<Long, String> users) {
        return new Envelope(from, null, frame, VERSION, users, null);
    }

    /** The log entry that this envelope carries, if it carries one that this release can read. */
    public Optional<Entry> entry() {
        if (logged == null || logged.number == null || logged.prev == null || logged.at == null) {
            return Optional.empty();
        }
        Position position = new Position(logged.number, logged.append);
        String previous = logged.prev;
        Instant at = Instant.ofEpochMilli(logged.at);
        Author author = new Author(logged.user, null);
        for (Edit.Kind kind : Edit.Kind.values()) {
            if (kind.label().equals(logged.kind)) {
                return Optional.of(new Entry(position, previous, at, new Edit(kind, author, data)));
            }
        }
        return Optional.empty();
    }
}
