package io.elysion.realtime.command.journal;

import io.elysion.realtime.shared.log.Edit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** The edits that a replica holds and the log does not yet, and everything that must wait for them. */
final class Backlog {
    private static final int MAX_BATCH_EDITS = 500;
    private static final int MAX_BATCH_BYTES = 4 << 20;
    private static final int EDIT_OVERHEAD_BYTES = 64;

    private final Deque<Edit> edits = new ArrayDeque<>();
    private final Deque<Held> held = new ArrayDeque<>();
    private long added;
    private long bytes;
    private boolean hasForgotten;

    /** @param after how many edits had been added when the action was held */
    private record Held(long after, Runnable action) {}

    void add(Edit edit) {
        edits.add(edit);
        added++;
        bytes += edit.update().length;
    }

    boolean isEmpty() {
        return edits.isEmpty() && !hasForgotten;
    }

    boolean hasForgotten() {
        return hasForgotten;
    }

    long heapBytes() {
        return bytes + (long) edits.size() * EDIT_OVERHEAD_BYTES;
    }

    /** Drops the edits. The backlog is not empty until {@link #replace} brings their content back. */
    void forget() {
        hasForgotten |= !edits.isEmpty();
        edits.clear();
        bytes = 0;
    }

    long bytes() {
        return bytes;
    }

    List<Edit> edits() {
        return List.copyOf(edits);
    }

    /** Runs the action once every edit added so far is logged, and after all actions held before it. */
    void hold(Runnable action) {
        if (edits.isEmpty() && held.isEmpty()) {
            action.run();
        } else {
            held.add(new Held(added, action));
        }
    }

    List<Edit> nextBatch() {
        List<Edit> batch = new ArrayList<>();
        long batchBytes = 0;
        for (Edit edit : edits) {
            if (batch.size() == MAX_BATCH_EDITS || batchBytes >= MAX_BATCH_BYTES) {
                break;
            }
            batch.add(edit);
            batchBytes += edit.update().length;
        }
        return batch;
    }

    /** The oldest edits are in the log now. */
    void logged(int count) {
        for (int i = 0; i < count; i++) {
            bytes -= edits.remove().update().length;
        }
        releaseUpTo(added - edits.size());
    }

    void releaseAll() {
        releaseUpTo(Long.MAX_VALUE);
    }

    private void releaseUpTo(long logged) {
        while (!held.isEmpty() && held.element().after() <= logged) {
            held.remove().action().run();
        }
    }

    /** Swaps the edits for others with the same effect. What is held then waits for all of them. */
    void replace(List<Edit> replacement) {
        edits.clear();
        bytes = 0;
        hasForgotten = false;
        replacement.forEach(this::add);
        for (int i = held.size(); i > 0; i--) {
            held.add(new Held(added, held.remove().action()));
        }
        logged(0);
    }
}
