package io.elysion.realtime.ops.node;

import io.elysion.realtime.command.socket.Sockets;
import io.elysion.realtime.shared.runtime.Loop;
import io.elysion.realtime.shared.runtime.Scheduler;
import java.time.Duration;
import org.springframework.context.SmartLifecycle;

/** Of the default phase, so that clients are sent to another node before anything else stops. */
final class SocketsLifecycle implements SmartLifecycle {

    private static final Duration ROUND = Duration.ofMillis(500);
    private static final Duration DRAIN_TIMEOUT = Duration.ofSeconds(7);

    private final Sockets sockets;
    private final Loop timeouts;
    private volatile boolean isRunning;

    SocketsLifecycle(Sockets sockets, Scheduler scheduler) {
        this.timeouts = Loop.every(ROUND, scheduler, "sockets", sockets::checkTimeouts);
        this.sockets = sockets;
    }

    @Override
    public void start() {
        timeouts.startAfter(ROUND);
        isRunning = true;
    }

    @Override
    public void stop() {
        sockets.drain(DRAIN_TIMEOUT);
        timeouts.close();
        isRunning = false;
    }

    @Override
    public boolean isRunning() {
        return isRunning;
    }
}
