package io.elysion.realtime.command.elysion;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.elysion.realtime.command.document.BoardPolicy;
import io.elysion.realtime.command.session.RefusedUpdates;
import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.log.Keys;
import io.elysion.realtime.shared.redis.Redis;
import io.lettuce.core.SetArgs;
import java.time.Duration;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/**
 * Elysion's size limits. Redis remembers whose change was just refused, since the client may reconnect to another node.
 */
public final class SizeLimits {
    /** The canvas reconnects within a second, and each refusal starts this time again. */
    private static final Duration MEMORY = Duration.ofMinutes(1);

    private final int maxUpdateBytes;
    private final BoardPolicy policy;
    private final Redis redis;
    private final RefusedUpdates refused;

    public SizeLimits(int maxUpdateBytes, BoardPolicy policy, Redis redis, RefusedUpdates refused) {
        this.maxUpdateBytes = maxUpdateBytes;
        this.policy = policy;
        this.redis = redis;
        this.refused = refused;
    }

    BoardPolicy policy() {
        return policy;
    }

    /**
     * Nobody waits for the lookup: its key is in the board's shard, so Redis answers it before the head that the session
     * needs to enter. Without Redis no refusal is remembered, but the limit on the document's size still holds.
     */
    SizeRule ruleFor(BoardId board, String user) {
        CompletableFuture<Boolean> wasJustRefused = redis.withNextWrite(
                        () -> redis.call(commands -> commands.get(keyOf(board, user))))
                .thenApply(Objects::nonNull)
                .exceptionally(failure -> false);
        return new SizeRule(maxUpdateBytes, refused, () -> wasJustRefused.getNow(false), () -> remember(board, user));
    }

    private void remember(BoardId board, String user) {
        var unused = redis.call(commands -> commands.set(keyOf(board, user), new byte[0], SetArgs.Builder.ex(MEMORY)));
    }

    private static String keyOf(BoardId board, String user) {
        return new Keys(board).of("too-large:" + UUID.nameUUIDFromBytes(user.getBytes(UTF_8)));
    }
}
