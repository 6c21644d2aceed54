package io.elysion.realtime.command.socket;

import io.elysion.realtime.command.session.CloseReason;
import org.eclipse.jetty.websocket.api.StatusCode;

/** How a socket ended, for the log and the metric. */
record Closure(int code, String label) {
    static final Closure DEAD = new Closure(StatusCode.NO_CLOSE, "no_pong");

    static Closure of(CloseReason reason) {
        return new Closure(reason.code(), reason.label());
    }

    static Closure byClient(int code) {
        return new Closure(code, code == StatusCode.NO_CLOSE ? "connection_lost" : "client");
    }
}
