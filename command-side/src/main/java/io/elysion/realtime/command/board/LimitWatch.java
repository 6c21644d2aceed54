package io.elysion.realtime.command.board;

import io.elysion.realtime.command.document.BoardPolicy;
import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.fleet.Attendance;
import io.elysion.realtime.shared.limit.Usage;
import io.elysion.realtime.shared.log.LogLifecycle;
import java.util.List;

/** Tells operators of a board that is near a limit, and asks for a rebuild where that may make room. */
final class LimitWatch {
    private final BoardId id;
    private final BoardPolicy policy;
    private final LogLifecycle lifecycle;
    private final Attendance attendance;
    private final BoardMetrics metrics;
    private List<Usage> near = List.of();

    LimitWatch(BoardId id, BoardPolicy policy, LogLifecycle lifecycle, Attendance attendance, BoardMetrics metrics) {
        this.id = id;
        this.policy = policy;
        this.lifecycle = lifecycle;
        this.attendance = attendance;
        this.metrics = metrics;
    }

    /** The log decides whether it is time for another try at a rebuild, so this asks at every check. */
    void check(LoadedBoard board, boolean hasSessions) {
        report(board.capacity().nearLimits());
        if (hasSessions && policy.compactAboveBytes() > 0) {
            near.stream()
                    .filter(usage -> usage.limit() != Usage.Of.UNSAVED_LOG)
                    .findFirst()
                    .ifPresent(usage -> {
                        var unused = lifecycle.nearlyFull(id, usage.usedBytes());
                    });
        }
    }

    void close() {
        report(List.of());
    }

    private void report(List<Usage> now) {
        if (!now.equals(near)) {
            near.forEach(usage -> metrics.nearLimit(usage.limit()).decrementAndGet());
            now.forEach(usage -> metrics.nearLimit(usage.limit()).incrementAndGet());
            attendance.setNearLimits(id, now);
            near = now;
        }
    }
}
