package io.elysion.realtime.command.socket;

import org.eclipse.jetty.websocket.core.WebSocketCoreSession;

/**
 * Asks Jetty for a socket's next frame. Jetty reads on the thread that asks, and one selector thread serves many
 * sockets. So every 64th request is made from a pool thread, which keeps a client that never pauses from delaying the
 * others.
 */
final class Demand implements Runnable {

    private static final int FRAMES_IN_A_ROW = 64;

    private final WebSocketCoreSession session;
    private int frames;

    Demand(WebSocketCoreSession session) {
        this.session = session;
    }

    /** Called only under the lock of the socket's {@link Inbox}. */
    @Override
    public void run() {
        if (++frames % FRAMES_IN_A_ROW == 0) {
            session.getExecutor().execute(session::demand);
        } else {
            session.demand();
        }
    }
}
