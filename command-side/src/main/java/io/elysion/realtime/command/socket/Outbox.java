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

    /** What any socket may queue, however little room the node has. */
    private static final int ALLOWANCE_BYTES = 256 * 1024;

    private static final long STUCK_AFTER_NANOS = Duration.ofSeconds(2).toNanos();
    private static final Duration LAST_WRITE_PATIENCE = Duration.ofSeconds(3);

    private final WebSocketCoreSession session;
    private final OutputBudget budget;
    private final Executor largeWrites;
    private final long maxQueuedBytes;
    private final FrameQueue queue;
    private final Writer writer = new Writer();
    private @Nullable Runnable afterQueued;

    private long writes;
    private long writesAtLastLook;
    private long writesWhenMoving = -1;
    private long movingAt;

    Outbox(WebSocketCoreSession session, OutputBudget budget, Executor largeWrites, long maxQueuedBytes) {
        this.largeWrites = largeWrites;
        this.session = session;
        this.budget = budget;
        this.maxQueuedBytes = maxQueuedBytes;
        this.queue = new FrameQueue(budget);
    }

    /** Returns why the socket must be closed instead, or null. */
    synchronized @Nullable CloseCause offer(byte[] message) {
        if (queue.bytes() + message.length > ALLOWANCE_BYTES && !nodeHasRoomFor(message)) {
            return CloseCause.BUSY;
        }
        if (queue.bytes() > maxQueuedBytes) {
            return CloseCause.TOO_SLOW;
        }
        queue.add(message);
        return null;
    }

    /** Those who are behind go first, so that they cannot take the room of those who keep up. */
    private boolean nodeHasRoomFor(byte[] message) {
        return !budget.isSpent() || (queue.bytes() <= ALLOWANCE_BYTES && budget.hasReserveFor(message));
    }

    void flush() {
        writer.iterate();
    }

    void ping() {
        synchronized (this) {
            queue.addPing();
        }
        flush();
    }

    void pong(ByteBuffer payload) {
        synchronized (this) {
            queue.setPong(payload);
        }
        flush();
    }

    /** Whether the node needs the room that a client takes up without reading. Called regularly. */
    synchronized boolean hoardsWhileNodeIsShort(long now) {
        if (writes != writesWhenMoving || queue.bytes() <= ALLOWANCE_BYTES) {
            writesWhenMoving = writes;
            movingAt = now;
        }
        return now - movingAt >= STUCK_AFTER_NANOS && budget.isSpent();
    }

    /**
     * Whether the ping waits behind data of which the client has taken some since the last call. Writes alone prove
     * nothing: the kernel accepts them for a dead peer too, until its buffer is full.
     */
    synchronized boolean isWorkingTowardsPing() {
        long before = writesAtLastLook;
        writesAtLastLook = writes;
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

    /** The socket has ended. Drops what is queued, and runs the action once Jetty is free to answer a close. */
    void end(Runnable then) {
        session.setIdleTimeout(LAST_WRITE_PATIENCE);
        synchronized (this) {
            queue.discard();
            afterQueued = then;
        }
        flush();
    }

    void disconnect() {
        session.abort();
    }

    /** One write at a time. It makes its calls to Jetty without the lock, since they may end the socket. */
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
            if (FrameQueue.isFragment(frames)) {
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

        /** It goes on iterating, for the action that waits. */
        private void giveUp(Throwable failure) {
            synchronized (Outbox.this) {
                queue.discard();
            }
            session.processConnectionError(failure, Callback.NOOP);
            succeeded();
        }
    }
}
