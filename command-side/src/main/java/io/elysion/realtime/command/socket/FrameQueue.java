package io.elysion.realtime.command.socket;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import org.eclipse.jetty.websocket.core.OpCode;
import org.jspecify.annotations.Nullable;

/**
 * Turns a socket's queued messages into WebSocket frames (RFC 6455, 5.2). Several small messages go into one write. A
 * large one is sent in fragments, without copying the array that all its receivers share.
 *
 * <pre>
 * FIN|opcode   length, or 126 and two bytes of length   prefix   body
 * </pre>
 */
final class FrameQueue {

    static final byte[] NO_PREFIX = {};

    private static final int MAX_SHARED_WRITE_BYTES = 16 * 1024;
    private static final int MAX_FRAGMENT_BYTES = 0xffff;
    private static final int MAX_HEADER_BYTES = 4;
    private static final int FIN = 0x80;
    private static final int TWO_BYTE_LENGTH = 126;
    private static final byte[] PING = {};
    private static final ByteBuffer[] NOTHING = {};

    private final OutputBudget budget;
    private final Deque<byte[]> messages = new ArrayDeque<>(2);
    /** One for each message. A document's frames share theirs, so only the socket's own limit counts it. */
    private final Deque<byte[]> prefixes = new ArrayDeque<>(2);

    private byte @Nullable [] pong;
    private boolean hasPing;
    private boolean isClosed;
    private long bytes;

    /** How many messages the write in progress completes. They stay queued, and counted, until that write has ended. */
    private int inLastWrite;

    private int sentOfFirst;

    FrameQueue(OutputBudget budget) {
        this.budget = budget;
    }

    long bytes() {
        return bytes;
    }

    void add(byte[] prefix, byte[] message) {
        if (isClosed) {
            return;
        }
        messages.add(message);
        prefixes.add(prefix);
        bytes += (long) prefix.length + message.length + OutputBudget.FRAME_OVERHEAD_BYTES;
        budget.take(message);
    }

    void addPing() {
        if (!hasPing && !isClosed) {
            hasPing = true;
            add(NO_PREFIX, PING);
        }
    }

    boolean hasPing() {
        return hasPing;
    }

    /**
     * The pong is sent before any queued message. It replaces an unsent one, since only the latest ping needs an
     * answer.
     */
    void setPong(ByteBuffer payload) {
        if (!isClosed) {
            pong = new byte[payload.remaining()];
            payload.get(pong);
        }
    }

    /** Returns the buffers to write next, or none. Call it only after the previous write has ended. */
    ByteBuffer[] nextWrite() {
        remove(inLastWrite);
        inLastWrite = 0;
        if (pong != null) {
            ByteBuffer frame = ByteBuffer.allocate(MAX_HEADER_BYTES + pong.length);
            header(frame, FIN | OpCode.PONG, pong.length).put(pong);
            pong = null;
            return new ByteBuffer[] {frame.flip()};
        }
        byte[] first = messages.peek();
        if (first == null) {
            return NOTHING;
        }
        return MAX_HEADER_BYTES + prefixes.element().length + first.length > MAX_SHARED_WRITE_BYTES
                ? nextFragment(first)
                : smallMessages();
    }

    /** Whether its message takes several writes. */
    static boolean isPartOfLarge(ByteBuffer[] write) {
        return write.length > 1 && write[1].capacity() > MAX_FRAGMENT_BYTES;
    }

    private ByteBuffer[] smallMessages() {
        int size = 0;
        Iterator<byte[]> measured = prefixes.iterator();
        for (byte[] message : messages) {
            int more = MAX_HEADER_BYTES + measured.next().length + message.length;
            if (size + more > MAX_SHARED_WRITE_BYTES) {
                break;
            }
            size += more;
            inLastWrite++;
        }
        ByteBuffer frames = ByteBuffer.allocate(size);
        Iterator<byte[]> taken = messages.iterator();
        Iterator<byte[]> takenPrefixes = prefixes.iterator();
        for (int i = 0; i < inLastWrite; i++) {
            byte[] message = taken.next();
            byte[] prefix = takenPrefixes.next();
            header(frames, FIN | (isPing(message) ? OpCode.PING : OpCode.BINARY), prefix.length + message.length)
                    .put(prefix)
                    .put(message);
        }
        return new ByteBuffer[] {frames.flip()};
    }

    private ByteBuffer[] nextFragment(byte[] message) {
        int start = sentOfFirst;
        byte[] prefix = start == 0 ? prefixes.element() : NO_PREFIX;
        int length = Math.min(message.length - start, MAX_FRAGMENT_BYTES - prefix.length);
        boolean isLast = start + length == message.length;
        sentOfFirst = isLast ? 0 : start + length;
        inLastWrite = isLast ? 1 : 0;
        int kind = (isLast ? FIN : 0) | (start == 0 ? OpCode.BINARY : OpCode.CONTINUATION);
        ByteBuffer head = header(ByteBuffer.allocate(MAX_HEADER_BYTES + prefix.length), kind, prefix.length + length);
        return new ByteBuffer[] {head.put(prefix).flip(), ByteBuffer.wrap(message, start, length)};
    }

    @SuppressWarnings("ReferenceEquality")
    private static boolean isPing(byte[] message) {
        return message == PING;
    }

    private static ByteBuffer header(ByteBuffer out, int kind, int length) {
        out.put((byte) kind);
        return length < TWO_BYTE_LENGTH
                ? out.put((byte) length)
                : out.put((byte) TWO_BYTE_LENGTH).putShort((short) length);
    }

    /** From now on, whatever is added is ignored. Returns false if that was so already. */
    boolean close() {
        boolean wasOpen = !isClosed;
        isClosed = true;
        return wasOpen;
    }

    /** Drops what waits. That may cut a message short, so the queue is closed too. */
    void discard() {
        isClosed = true;
        remove(messages.size());
        inLastWrite = 0;
        pong = null;
    }

    private void remove(int count) {
        for (int i = 0; i < count; i++) {
            byte[] message = messages.remove();
            hasPing &= !isPing(message);
            bytes -= (long) prefixes.remove().length + message.length + OutputBudget.FRAME_OVERHEAD_BYTES;
            budget.giveBack(message);
        }
    }
}
