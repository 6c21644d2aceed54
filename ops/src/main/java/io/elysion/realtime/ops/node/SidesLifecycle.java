package io.elysion.realtime.ops.node;

import io.elysion.realtime.command.board.Boards;
import io.elysion.realtime.ops.settings.Role;
import io.elysion.realtime.projection.save.Projectors;
import java.time.Duration;
import org.springframework.context.SmartLifecycle;

/** Starts the projectors, and at shutdown gets every edit into the log and then into the store. */
final class SidesLifecycle implements SmartLifecycle {
    /** Together they leave room within the 60 s that Elysion's chart allows for a shutdown. */
    private static final Duration BOARDS_DEADLINE = Duration.ofSeconds(15);

    private static final Duration PROJECTORS_DEADLINE = Duration.ofSeconds(25);

    private final Role role;
    private final Boards boards;
    private final Projectors projectors;
    private volatile boolean isRunning;

    SidesLifecycle(Role role, Boards boards, Projectors projectors) {
        this.role = role;
        this.boards = boards;
        this.projectors = projectors;
    }

    @Override
    public void start() {
        if (role.runsProjectionSide()) {
            projectors.start();
        }
        isRunning = true;
    }

    @Override
    public void stop() {
        boards.stop(BOARDS_DEADLINE);
        if (role.runsProjectionSide()) {
            projectors.stop(PROJECTORS_DEADLINE);
        }
        isRunning = false;
    }

    @Override
    public boolean isRunning() {
        return isRunning;
    }

    /** After the endpoints have stopped admitting, and before the web server stops. */
    @Override
    public int getPhase() {
        return DEFAULT_PHASE - 1;
    }
}
