package io.elysion.realtime.command.document;

import io.elysion.realtime.command.session.BoardView;
import io.elysion.realtime.shared.crdt.Change;
import io.elysion.realtime.shared.log.Edit;
import io.elysion.realtime.shared.log.Envelope;
import java.time.Duration;

/** Lets a board be served together with servers that keep no log, but share its doc channel. It runs on the board's thread. */
public interface RelayExtension {
    RelayExtension NONE = new RelayExtension() {};

    /**
     * A message from such a server.
     *
     * @throws MalformedException if it does not decode
     */
    default void receive(Envelope message) {}

    /** An edit is in the log that was too large to be published with its entry. */
    default void loggedUnpublished(Edit edit) {}

    /** Called each time the board renews its lease. */
    default void tick() {}

    /** What an extension may do to its board. */
    interface Host {
        BoardView view();

        /** Logs and fans out a change that the other server has accepted already. */
        void take(Change change);

        /** Publishes on the doc channel, once all that the board holds is logged. */
        void publish(String type, byte[] data);

        /** The store may have changed without the log knowing, so the board reads both again. */
        void reconcile();

        /** Keeps the board from being rebuilt for an hour. */
        void blockCompaction();

        void schedule(Duration delay, Runnable task);
    }
}
