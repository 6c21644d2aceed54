package io.elysion.realtime.shared.log;

import java.util.List;

/** How far the store is behind the log, over all boards. */
public record Lag(int boards, long entries, long oldestMs) {
    public static Lag of(List<SaveQueue.Behind> behind) {
        return new Lag(
                behind.size(),
                behind.stream().mapToLong(SaveQueue.Behind::entries).sum(),
                behind.stream().mapToLong(board -> board.age().toMillis()).max().orElse(0));
    }
}
