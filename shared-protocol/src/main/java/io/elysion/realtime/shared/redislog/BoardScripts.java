package io.elysion.realtime.shared.redislog;

import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.board.Namespaces;
import io.elysion.realtime.shared.log.Keys;
import io.elysion.realtime.shared.log.LogPorts;
import io.elysion.realtime.shared.redis.Redis;
import io.elysion.realtime.shared.redis.Script;
import io.elysion.realtime.shared.redis.ScriptReply;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Runs the scripts that include {@code board.lua}, with the keys and leading arguments that it expects. */
public final class BoardScripts {
    private final Redis redis;
    private final Namespaces namespaces;
    private final long retentionMillis;

    /** @param retention how long a board's keys outlive its last use, once everything is saved */
    public BoardScripts(Redis redis, Namespaces namespaces, Duration retention) {
        this.namespaces = namespaces;
        this.redis = redis;
        this.retentionMillis = retention.toMillis();
    }

    public Redis redis() {
        return redis;
    }

    public Namespaces namespaces() {
        return namespaces;
    }

    public LogPorts ports() {
        return new LogPorts(
                new RedisBoardLog(this),
                new RedisLeases(this),
                new RedisLogLifecycle(this),
                new RedisSaveQueue(this),
                new RedisParkedStates(this),
                new RedisPresenceStore(redis),
                redis.subscriptions());
    }

    static Script load(String name) {
        return Script.load(BoardScripts.class, name + ".lua");
    }

    CompletableFuture<ScriptReply> run(Script script, BoardId board, Object... arguments) {
        Keys keys = new Keys(board);
        String shard = Keys.ofShard(keys.shard(), "");
        List<Object> all = new ArrayList<>(arguments.length + 3);
        Collections.addAll(all, board, keys.headChannel(), retentionMillis);
        Collections.addAll(all, arguments);
        return redis.run(
                script,
                List.of(
                        shard + "head:" + board,
                        shard + "log:" + board,
                        shard + "leases:" + board,
                        shard + "authors:" + board,
                        shard + "retired:" + board,
                        shard + "parked:" + board,
                        shard + "due",
                        shard + "claims",
                        shard + "parked"),
                all);
    }

    /** For the scripts that answer only whether they took effect. */
    CompletableFuture<Boolean> attempt(Script script, BoardId board, Object... arguments) {
        return run(script, board, arguments).thenApply(reply -> reply.number(0) == 1);
    }
}
