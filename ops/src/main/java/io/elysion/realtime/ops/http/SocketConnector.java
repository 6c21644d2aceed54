package io.elysion.realtime.ops.http;

import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import org.eclipse.jetty.io.ManagedSelector;
import org.eclipse.jetty.io.SocketChannelEndPoint;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.thread.Invocable;
import org.eclipse.jetty.websocket.core.WebSocketConnection;
import org.jspecify.annotations.Nullable;

/**
 * Serves WebSockets on the selector's own thread. Jetty assumes that a listener may block, and wakes a second thread for
 * every message; ours only puts it in a mailbox. Measured with single 100-byte messages, the stock connector took 1.5
 * times the CPU time for each.
 */
public final class SocketConnector extends ServerConnector {

    public SocketConnector(Server server, HttpConnectionFactory http) {
        super(server, http);
    }

    @Override
    protected SocketChannelEndPoint newEndPoint(SocketChannel channel, ManagedSelector selector, SelectionKey key) {
        SocketChannelEndPoint endPoint = new SocketChannelEndPoint(channel, selector, key, getScheduler()) {
            @Override
            public @Nullable Runnable onSelected() {
                Runnable task = super.onSelected();
                boolean isBrief = task != null && getConnection() instanceof WebSocketConnection;
                return isBrief ? Invocable.from(Invocable.InvocationType.NON_BLOCKING, task) : task;
            }
        };
        endPoint.setIdleTimeout(getIdleTimeout());
        return endPoint;
    }
}
