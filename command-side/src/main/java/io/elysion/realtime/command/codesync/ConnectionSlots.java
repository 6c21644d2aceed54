package io.elysion.realtime.command.codesync;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.elysion.realtime.shared.redis.Redis;
import io.elysion.realtime.shared.redis.Script;
import io.elysion.realtime.shared.redis.ScriptReply;
import io.elysion.realtime.shared.runtime.Retries;
import io.elysion.realtime.shared.runtime.Scheduler;
import io.github.resilience4j.retry.Retry;
import io.lettuce.core.cluster.api.async.RedisClusterAsyncCommands;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/**
 * Limits the sockets of each user and of each room, across nodes. Each socket holds a slot, which is a member of two
 * Redis sets. A slot counts only while its node sends heartbeats, so a crashed node's slots are free within seconds.
 * Without Redis, a node counts only its own.
 */
final class ConnectionSlots {
    private static final Script TAKE = Script.load(ConnectionSlots.class, "take-slot.lua");
    private static final Script HEARTBEAT = Script.load(ConnectionSlots.class, "slots-heartbeat.lua");

    /** One hash tag for all, since one script looks at a user, a room and the nodes. */
    private static final String PREFIX = "elysion:{seats}:";

    private static final String NODES = PREFIX + "nodes";

    static final Duration HEARTBEAT_EVERY = Duration.ofSeconds(1);
    private static final Duration NODE_LIFETIME = Duration.ofSeconds(3);

    /**
     * The browser does not retry after a refusal, so a refusal waits until the slots of a node that has just died are
     * free.
     */
    private static final Duration MAX_WAIT = NODE_LIFETIME.plusMillis(500);

    private static final Duration TRY_AGAIN_AFTER = Duration.ofMillis(250);

    /**
     * Generous, so that a slow reply on a busy node does not turn the limits off. A dead Redis fails sooner, with its
     * connection.
     */
    private static final Duration REDIS_DEADLINE = Duration.ofSeconds(3);

    /** Longer than any socket lasts. */
    private static final Duration SET_LIFETIME = Duration.ofHours(1);

    sealed interface Answer {}

    record Slot(String user, String room, long number) implements Answer {
        private List<String> sets() {
            return List.of(PREFIX + "user:" + user, PREFIX + "room:" + room);
        }
    }

    record Full(CodeSyncClose reason) implements Answer {}

    private final Redis redis;
    private final RoomLimits limits;
    private final Retry whileFull;
    private final Set<Slot> held = new HashSet<>();
    private final Map<String, Integer> heldPerSet = new HashMap<>();
    private String node = UUID.randomUUID().toString();
    private long lastNumber;
    private volatile boolean missedCommand;

    ConnectionSlots(Redis redis, RoomLimits limits, Scheduler scheduler) {
        int attempts = 1 + (int) MAX_WAIT.dividedBy(TRY_AGAIN_AFTER);
        this.whileFull = Retry.of(
                "slot",
                Retries.<Answer>upTo(attempts, scheduler, attempt -> TRY_AGAIN_AFTER)
                        .retryOnResult(answer -> answer instanceof Full)
                        .retryOnException(failure -> false)
                        .build());
        this.redis = redis;
        this.limits = limits;
    }

    /** Takes a slot. Blocks, for some seconds if none is free. */
    Answer take(String user, String room) {
        return whileFull.executeSupplier(() -> tryToTake(user, room));
    }

    private Answer tryToTake(String user, String room) {
        Slot slot;
        CompletableFuture<ScriptReply> counted;
        synchronized (this) {
            slot = new Slot(user, room, ++lastNumber);
            List<String> sets = slot.sets();
            if (heldPerSet.getOrDefault(sets.getFirst(), 0) >= limits.connectionsPerUser()) {
                return new Full(CodeSyncClose.USER_LIMIT);
            }
            if (heldPerSet.getOrDefault(sets.getLast(), 0) >= limits.connectionsPerRoom()) {
                return new Full(CodeSyncClose.ROOM_LIMIT);
            }
            held.add(slot);
            sets.forEach(set -> heldPerSet.merge(set, 1, Integer::sum));
            counted = redis.run(
                    TAKE,
                    List.of(sets.getFirst(), sets.getLast(), NODES),
                    List.of(
                            limits.connectionsPerUser(),
                            limits.connectionsPerRoom(),
                            node,
                            memberOf(slot),
                            SET_LIFETIME.toMillis()));
        }
        long fullSet = orElse(counted.thenApply(reply -> reply.number(0)), 0L).join();
        if (fullSet == 0) {
            return slot;
        }
        release(slot);
        return new Full(fullSet == 1 ? CodeSyncClose.USER_LIMIT : CodeSyncClose.ROOM_LIMIT);
    }

    synchronized void release(Slot slot) {
        if (held.remove(slot)) {
            byte[] member = memberOf(slot);
            for (String set : slot.sets()) {
                heldPerSet.computeIfPresent(set, (same, count) -> count == 1 ? null : count - 1);
                send(commands -> commands.srem(set, member));
            }
        }
    }

    /**
     * Tells Redis that this node is alive. After a command that Redis may have missed, the node takes a new id and
     * records its slots again, so that nothing recorded under the old id counts any more.
     */
    @SuppressWarnings("FutureReturnValueIgnored")
    synchronized void sendHeartbeat() {
        String former = node;
        if (missedCommand) {
            missedCommand = false;
            node = UUID.randomUUID().toString();
        }
        orElse(
                        redis.run(HEARTBEAT, List.of(NODES), List.of(former, node, NODE_LIFETIME.toMillis()))
                                .thenApply(reply -> reply.number(0) == 1),
                        false)
                .thenAccept(wasUnknown -> {
                    if (wasUnknown) {
                        recordAll();
                    }
                });
    }

    private synchronized void recordAll() {
        for (Slot slot : held) {
            byte[] member = memberOf(slot);
            for (String set : slot.sets()) {
                send(commands -> commands.sadd(set, member));
                send(commands -> commands.pexpire(set, SET_LIFETIME));
            }
        }
    }

    private byte[] memberOf(Slot slot) {
        return (node + "/" + slot.number()).getBytes(UTF_8);
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private <T> void send(Function<RedisClusterAsyncCommands<String, byte[]>, CompletionStage<T>> command) {
        orElse(redis.call(command).thenApply(done -> true), false);
    }

    private <T> CompletableFuture<T> orElse(CompletableFuture<T> reply, T withoutRedis) {
        return reply.orTimeout(REDIS_DEADLINE.toMillis(), TimeUnit.MILLISECONDS).exceptionally(failure -> {
            missedCommand = true;
            return withoutRedis;
        });
    }
}
