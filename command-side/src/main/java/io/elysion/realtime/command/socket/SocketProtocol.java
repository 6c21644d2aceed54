package io.elysion.realtime.command.socket;

import io.elysion.realtime.command.session.CloseCause;
import io.elysion.realtime.command.session.CloseReason;
import io.elysion.realtime.shared.board.Namespace;
import java.util.function.Function;

/**
 * What the transport needs to know about a protocol.
 *
 * @param namespace gives the {@code door} label on the metric of closes
 * @param maxQueuedBytes a socket is closed when more is queued for it, so this must leave room for a whole board
 */
public record SocketProtocol(
        Namespace namespace, int maxMessageBytes, long maxQueuedBytes, Function<CloseCause, CloseReason> closes) {
    CloseReason closeFor(CloseCause cause) {
        return closes.apply(cause);
    }
}
