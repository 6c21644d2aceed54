package io.elysion.realtime.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.board.SaveTiming;
import io.elysion.realtime.shared.fleet.Heartbeats;
import io.elysion.realtime.shared.fleet.RedisHeartbeats;
import io.elysion.realtime.shared.log.Append;
import io.elysion.realtime.shared.log.Head;
import io.elysion.realtime.shared.log.Keys;
import io.elysion.realtime.shared.log.Leases;
import io.elysion.realtime.shared.log.LogLifecycle;
import io.elysion.realtime.shared.log.LogPorts;
import io.elysion.realtime.shared.log.Numbering;
import io.elysion.realtime.shared.log.Position;
import io.elysion.realtime.shared.log.SaveQueue;
import io.elysion.realtime.shared.log.Subscriptions;
import io.elysion.realtime.shared.redis.Redis;
import io.elysion.realtime.shared.redislog.BoardIndex;
import io.elysion.realtime.shared.redislog.BoardScripts;
import io.elysion.realtime.shared.redislog.CompactionOrders;
import io.elysion.realtime.shared.testing.TestNamespaces;
import io.elysion.realtime.shared.testing.TestRedis;
import io.lettuce.core.XAddArgs;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RedisLogTest extends LogContract {
    @AutoClose
    private static final TestRedis SERVER = TestRedis.start();

    @AutoClose
    private static final Redis REDIS = SERVER.connect();

    @AutoClose
    private static final Redis ANOTHER_NODE = SERVER.connect();

    private final BoardScripts scripts = new BoardScripts(REDIS, TestNamespaces.ALL, Duration.ofHours(1));

    @Override
    LogPorts emptyLog() {
        REDIS.call(commands -> commands.flushall()).join();
        return scripts.ports();
    }

    @Override
    Heartbeats heartbeats() {
        return new RedisHeartbeats(REDIS);
    }

    @Override
    Subscriptions anotherNodesSubscriptions() {
        return ANOTHER_NODE.subscriptions();
    }

    @Override
    void askCompaction() {
        new CompactionOrders(scripts).give(board).join();
    }

    @Override
    void orderRebuild() {
        new CompactionOrders(scripts).giveNow(board).join();
    }

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8})
    void randomCallsHaveTheSameEffectsOnTheInMemoryLog(int seed) {
        InMemoryLogTest inMemory = new InMemoryLogTest();
        inMemory.createLog();
        RandomCalls onRedis = new RandomCalls(this, seed);
        RandomCalls onMemory = new RandomCalls(inMemory, seed);

        for (int step = 0; step < 250; step++) {
            assertThat(onMemory.next()).as("step %d", step).isEqualTo(onRedis.next());
        }
    }

    @Test
    void anEntryIsPublishedOnlyIfAnotherNodeListensOrHasALease() throws InterruptedException {
        Keys alone = new Keys(new BoardId(TestNamespaces.DOCS, "alone"));
        Position first = lifecycle
                .create(alone.board(), "", 0, null, Numbering.IN_REDIS)
                .join()
                .last();
        BlockingQueue<byte[]> own = listen(ports.subscriptions(), alone.docChannel());

        log.append(alone.board(), Append.of(first, List.of(edit("unheard")), Map.of(), SLOW))
                .join();
        leases.renew(alone.board(), "this node").join();
        leases.renew(alone.board(), "another node").join();
        log.append(alone.board(), Append.of(first, List.of(edit("leased")), Map.of(), SLOW))
                .join();
        leases.release(alone.board(), "another node", Leases.Departure.IDLE).join();
        BlockingQueue<byte[]> others = listen(anotherNodesSubscriptions(), alone.docChannel());
        log.append(alone.board(), Append.of(first, List.of(edit("heard")), Map.of(), SLOW))
                .join();

        assertThat(List.of(own.take(), own.take(), others.take()))
                .extracting(
                        message -> new String(alone.envelopes().read(message).data(), UTF_8))
                .containsExactly("leased", "heard", "heard");
    }

    @Test
    void aSavedBoardLeavesTheScheduleAndItsKeysExpire() {
        append(start, SaveTiming.AT_ONCE, "a");

        saveQueue.saved(claim().getFirst(), head(), 1).join();

        assertThat(REDIS.call(commands -> commands.xlen(keys.of("log"))).join()).isZero();
        assertThat(saveQueue.claim(keys.shard(), ALL, 9).join().nextDue()).isEmpty();
        assertThat(List.of(ttlOf("head"), ttlOf("log"))).allMatch(seconds -> seconds > 0);
    }

    @Test
    void aLogFromAnotherRunOfRedisMayBeRewoundAndTakesNoExclusiveEdit() {
        lifecycle
                .restart(
                        board,
                        head(),
                        new LogLifecycle.Restart(
                                LogLifecycle.Cause.RENUMBERED, "why", "", 1, start, null, Numbering.after(7), null))
                .join();
        assertThat(head().mayBeRewound()).isFalse();
        assertThat(REDIS.call(commands -> commands.hget(keys.of("head"), "run")).join())
                .hasSize(40);

        REDIS.call(commands -> commands.hset(keys.of("head"), "run", "earlier".getBytes(UTF_8)))
                .join();

        assertThat(head().mayBeRewound()).isTrue();
        assertThat(leases.take(board, "node").join().orElseThrow().mayBeRewound())
                .isTrue();
        assertThat(log.append(board, Append.exclusive(head().last(), edit("a"), SLOW))
                        .join())
                .isInstanceOf(Append.Lost.class);
    }

    @Test
    void aForeignEntryInTheStreamIsNotedInTheHead() {
        Position first = append(start, SLOW, "a");
        REDIS.call(commands -> commands.xadd(keys.of("log"), new XAddArgs(), Map.of("junk", new byte[1])))
                .join();

        assertThat(log.append(board, Append.of(first, List.of(edit("b")), Map.of(), SLOW))
                        .join())
                .isInstanceOf(Append.Lost.class);
        assertThat(head().damage()).startsWith("Log entry 2 cannot be added");
    }

    @Test
    void aPurgeLeavesOnlyAnExpiringTombstone() {
        append(start, SLOW, "a");

        lifecycle.purge(board, "").join();

        assertThat(head().deleted()).isTrue();
        assertThat(ttlOf("head")).isPositive();
        assertThat(REDIS.call(commands -> commands.dbsize()).join()).isOne();
    }

    @Test
    void boardsOfAnUnknownNamespaceAreLeftOutOfEveryList() {
        append(start, SLOW, "a");
        byte[] unknown = "future/board".getBytes(UTF_8);
        byte[] one = "1".getBytes(UTF_8);
        for (String set : List.of("due", "boards", "sizes")) {
            REDIS.call(commands -> commands.zadd(Keys.ofShard(0, set), 1, unknown))
                    .join();
        }
        REDIS.call(commands -> commands.hset(Keys.ofShard(0, "parked"), "future/board", one))
                .join();
        REDIS.call(commands -> commands.hset(
                        Keys.ofShard(0, "head:future/board"),
                        Map.of("v", one, "last", one, "saved", one, "unsavedSince", one)))
                .join();
        BoardIndex index = new BoardIndex(REDIS, TestNamespaces.ALL, Duration.ofHours(1));

        assertThat(saveQueue.behind().join())
                .extracting(SaveQueue.Behind::board)
                .containsExactly(board);
        assertThat(index.boards().join()).isEmpty();
        assertThat(index.atLeast(0).join()).isEmpty();
        assertThat(ports.parked().sizes().join()).isEmpty();
    }

    @Test
    void twoShortSpellsOf404AreNotOneLongOne() {
        lifecycle.missing(board).join();
        byte[] longAgo = "1".getBytes(UTF_8);
        REDIS.call(commands -> commands.hset(keys.of("head"), "missingSince", longAgo))
                .join();
        assertThat(lifecycle.missing(board).join()).isGreaterThan(Duration.ofDays(1));

        REDIS.call(commands -> commands.hset(keys.of("head"), "missingSeenAt", longAgo))
                .join();

        assertThat(lifecycle.missing(board).join()).isZero();
    }

    @Test
    void theKeysOfAnUnsavedBoardDoNotExpire() {
        Position saved = append(start, SaveTiming.AT_ONCE, "a");
        SaveQueue.Claim claim = claim().getFirst();
        Head folded = head();
        append(saved, SLOW, "b");

        saveQueue.saved(claim, folded, 1).join();

        assertThat(ttlOf("head")).isEqualTo(-1);
    }

    private long ttlOf(String key) {
        return REDIS.call(commands -> commands.ttl(keys.of(key))).join();
    }
}
