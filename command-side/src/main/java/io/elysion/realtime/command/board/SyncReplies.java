package io.elysion.realtime.command.board;

import io.elysion.realtime.command.journal.LiveDocument;
import io.elysion.realtime.shared.crdt.StateVector;
import io.elysion.realtime.shared.limit.Reservation;
import io.elysion.realtime.shared.wire.Frames;
import io.elysion.realtime.shared.wire.Message;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Answers sync step 1. Encoding a large board is slow, so people who join together share one encoded state and the updates since. */
final class SyncReplies {
    private static final int WORTH_SHARING_BYTES = 64 << 10;

    private static final int MAX_TAIL_BYTES = 256 << 10;

    /** The frame is held softly, and only while people keep joining, so that many large boards cannot fill the heap. */
    private record Shared(SoftReference<byte[]> frame, long changes) {}

    private final LiveDocument document;
    private final CapacityCheck capacity;
    /** The update frames since the shared state. */
    private final List<byte[]> tail = new ArrayList<>(0);

    private long tailBytes;
    private boolean wasUsed;

    private @Nullable Shared shared;
    private WeakReference<byte[]> sharedAsUpdate = new WeakReference<>(null);

    SyncReplies(LiveDocument document, CapacityCheck capacity) {
        this.capacity = capacity;
        this.document = document;
    }

    /**
     * The last frame is step 2, which tells the client that it has everything.
     *
     * @throws NoMemoryException if the node has no room to encode it
     */
    List<byte[]> to(StateVector held) {
        if (!held.isEmpty()) {
            return List.of(encode(held));
        }
        wasUsed = true;
        byte[] kept = shared == null ? null : shared.frame().get();
        if (shared != null && kept != null && shared.changes() + tail.size() == document.changes()) {
            return tail.isEmpty() ? List.of(kept) : withTail(kept);
        }
        forget();
        byte[] frame = encode(held);
        if (frame.length >= WORTH_SHARING_BYTES) {
            shared = new Shared(new SoftReference<>(frame), document.changes());
        }
        return List.of(frame);
    }

    private byte[] encode(StateVector held) {
        try (Reservation copies = capacity.reserveToEncode()) {
            return Frames.syncStep2(document.replica().diff(held).bytes());
        }
    }

    private List<byte[]> withTail(byte[] step2) {
        List<byte[]> frames = new ArrayList<>(tail.size() + 1);
        frames.add(asUpdate(step2));
        frames.addAll(tail);
        frames.add(Frames.syncStep2(updateIn(frames.removeLast())));
        return frames;
    }

    /** Takes the frame of each change, which keeps the shared state usable. */
    void changed(byte[] frame) {
        if (shared != null) {
            tail.add(frame);
            tailBytes += frame.length;
            if (tailBytes > MAX_TAIL_BYTES || shared.frame().refersTo(null)) {
                forget();
            }
        }
    }

    private static byte[] updateIn(byte[] frame) {
        return ((Message.Edit) Frames.parse(frame)).update();
    }

    private byte[] asUpdate(byte[] step2) {
        byte[] frame = sharedAsUpdate.get();
        if (frame == null) {
            frame = Frames.update(updateIn(step2));
            sharedAsUpdate = new WeakReference<>(frame);
        }
        return frame;
    }

    /** Called regularly. */
    void forgetIfUnused() {
        if (!wasUsed) {
            forget();
        }
        wasUsed = false;
    }

    void forget() {
        shared = null;
        sharedAsUpdate.clear();
        tail.clear();
        tailBytes = 0;
    }
}
