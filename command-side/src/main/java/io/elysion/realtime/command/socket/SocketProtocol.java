package io.elysion.realtime.command.socket;

import io.elysion.realtime.command.session.CloseCause;
import io.elysion.realtime.command.session.CloseReason;
import io.elysion.realtime.shared.board.Namespace;

/** What the transport needs to know about a protocol. */
public interface SocketProtocol {

    /** The value of the {@code door} label on the metric of closes. */
    Namespace namespace();

    int maxMessageBytes();

    /** A socket is closed when more than this is queued for it, so the value must leave room for a whole board. */
    long maxQueuedBytes();

    CloseReason closeFor(CloseCause cause);
}
