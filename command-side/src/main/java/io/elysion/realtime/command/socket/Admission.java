package io.elysion.realtime.command.socket;

import io.elysion.realtime.command.session.CloseReason;
import io.elysion.realtime.command.session.Session;
import io.elysion.realtime.shared.board.Author;
import io.elysion.realtime.shared.board.BoardId;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The decision on whether a new socket may join a board. */
public sealed interface Admission {

    /**
     * @param role for the log
     * @param enter starts the session. It is called once, even if the socket has ended meanwhile, and
     *     {@link Session#leave} always follows.
     */
    record Admitted(BoardId board, Author author, String role, Function<Connection, Session> enter)
            implements Admission {}

    /**
     * @param why the {@code reason} in the log, from a fixed set of words
     * @param board its name, if the client gave one that is fit for the log
     */
    record Refused(CloseReason reason, String why, @Nullable String board) implements Admission {

        public Refused(CloseReason reason, @Nullable String board) {
            this(reason, reason.label(), board);
        }
    }
}
