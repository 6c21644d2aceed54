package io.elysion.realtime.command.socket;

import io.elysion.realtime.command.session.CloseCause;
import io.elysion.realtime.command.session.CloseReason;
import java.nio.ByteBuffer;
import java.nio.channels.WritePendingException;
import java.time.Duration;
import java.util.concurrent.Executor;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.IteratingCallback;
import org.eclipse.jetty.websocket.core.WebSocketCoreSession;
import org.jspecify.annotations.Nullable;

/**
 * The bounded queue of messages for one client. Any thread may call it.
 *
 * <p>It writes frames straight to the TCP connection, and Jetty writes only the closing frame. Measured with 350-byte
 * messages, Jetty's {@code sendFrame} took 1.15 times the CPU time for one message, and 1.5 times for a batch of eight.
 */
final class Outbox {

    /** Every socket may queue this much, even while the node's output budget is used up. */
    private static final int ALLOWANCE_BYTES = 256 * 1024;

    private static final long STUCK_AFTER_NANOS = Duration.ofSeconds(2).toNanos();
    private static final Duration LAST_WRITE_TIMEOUT = Duration.ofSeconds(3);

    private final WebSocketCoreSession session;
    private final OutputBudget budget;
    private final Executor largeWrites;
    private final long maxQueuedBytes;
    private final FrameQueue queue;
    private final Writer writer = new Writer();
    private @Nullable Runnable afterQueued;

    private long writes;
    private long writesAtLastCheck;
    private long writesWhenMoving = -1;
    private long movingAt;

    Outbox(WebSocketCoreSession session, OutputBudget budget, Executor largeWrites, long maxQueuedBytes) {
        this.largeWrites = largeWrites;
        this.session = session;
        this.budget = budget;
        this.maxQueuedBytes = maxQueuedBytes;
        this.queue = new FrameQueue(budget);
    }

    /** Queues a message. Returns null, or why the socket must be closed instead. */
    synchronized @Nullable CloseCause offer(byte[] prefix, byte[] message) {
        if (queue.bytes() + message.length > ALLOWANCE_BYTES && !nodeHasRoomFor(message)) {
            return CloseCause.BUSY;
        }
        if (queue.bytes() > maxQueuedBytes) {
            return CloseCause.TOO_SLOW;
        }
        queue.add(prefix, message);
        return null;
    }

    /**
     * Once the budget is used up, only clients with a short queue may use its reserve, so slow clients are closed
     * first.
     */
    private boolean nodeHasRoomFor(byte[] message) {
        return !budget.isSpent() || (queue.bytes() <= ALLOWANCE_BYTES && budget.hasReserveFor(message));
    }

    void flush() {
        writer.iterate();
    }

    synchronized void queuePing() {
        queue.addPing();
    }

    void pong(ByteBuffer payload) {
        synchronized (this) {
            queue.setPong(payload);
        }
        flush();
    }

    /** Whether the client has stopped reading a long queue while the node's budget is used up. Called regularly. */
    synchronized boolean isStuckWhileBudgetIsSpent(long now) {
        if (writes != writesWhenMoving || queue.bytes() <= ALLOWANCE_BYTES) {
            writesWhenMoving = writes;
            movingAt = now;
        }
        return now - movingAt >= STUCK_AFTER_NANOS && budget.isSpent();
    }

    /**
     * Whether our ping is still queued behind data that the client is reading, so that a missing pong does not mean it
     * is dead. Completed writes alone do not show that: the kernel accepts them for a dead peer too, until its buffer
     * is full.
     */
    synchronized boolean isReadingTowardsPing() {
        long before = writesAtLastCheck;
        writesAtLastCheck = writes;
        return queue.hasPing() && writes != before;
    }

    void closeAfterQueued(CloseReason reason) {
        synchronized (this) {
            if (!queue.close()) {
                return;
            }
            afterQueued = () -> session.close(reason.code(), reason.text(), Callback.NOOP);
        }
        flush();
    }

    /** Called when the socket has ended. Drops the queue, and runs the action once no write of ours is in progress. */
    void end(Runnable then) {
        session.setIdleTimeout(LAST_WRITE_TIMEOUT);
        synchronized (this) {
            queue.discard();
            afterQueued = then;
        }
        flush();
    }

    void disconnect() {
        session.abort();
    }

    /** Makes one write at a time. It calls Jetty without holding the lock, since such a call may end the socket. */
    private final class Writer extends IteratingCallback {

        private final Callback written = Callback.from(this::succeeded, this::giveUp);

        @Override
        protected Action process() {
            ByteBuffer[] frames;
            Runnable last = null;
            synchronized (Outbox.this) {
                frames = queue.nextWrite();
                if (frames.length > 0) {
                    writes++;
                } else {
                    last = afterQueued;
                    afterQueued = null;
                }
            }
            if (frames.length == 0) {
                if (last != null) {
                    last.run();
                }
                return Action.IDLE;
            }
            if (FrameQueue.isPartOfLarge(frames)) {
                largeWrites.execute(() -> write(frames));
            } else {
                write(frames);
            }
            return Action.SCHEDULED;
        }

        private void write(ByteBuffer[] frames) {
            try {
                session.getConnection().getEndPoint().write(written, frames);
            } catch (WritePendingException jettyIsClosing) {
                giveUp(jettyIsClosing);
            }
        }

        /** Reports success to the iteration, so that it still runs {@code afterQueued}. */
        private void giveUp(Throwable failure) {
            synchronized (Outbox.this) {
                queue.discard();
            }
            session.processConnectionError(failure, Callback.NOOP);
            succeeded();
        }
    }
}
