package io.elysion.realtime.shared.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.elysion.realtime.shared.board.Author;
import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.board.Namespace;
import io.elysion.realtime.shared.board.SaveTiming;
import io.elysion.realtime.shared.redis.Redis;
import io.elysion.realtime.shared.redis.Subscriptions;
import io.elysion.realtime.shared.testing.TestRedis;
import io.lettuce.core.XAddArgs;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class BoardLogTest {
    private static final SaveTiming SLOW = new SaveTiming(Duration.ofMinutes(2), Duration.ofMinutes(10));
    private static final Set<Namespace> ALL = Set.of(Namespace.values());

    private static TestRedis server;
    private static Redis redis;

    private final BoardScripts scripts = new BoardScripts(redis, Duration.ofHours(1));
    private final BoardLog log = new BoardLog(scripts);
    private final Schedule schedule = new Schedule(scripts);
    private final LogLifecycle lifecycle = new LogLifecycle(scripts);
    private final Leases leases = new Leases(scripts);
    private final BoardId board = new BoardId(Namespace.ELYSION, "{braces} and ünïcode");
    private final Keys keys = new Keys(board);
    private Position start;

    @BeforeAll
    static void startRedis() {
        server = TestRedis.start();
        redis = server.connect();
    }

    @AfterAll
    static void stopRedis() {
        redis.close();
        server.close();
    }

    @BeforeEach
    void createLog() {
        redis.call(commands -> commands.flushall()).join();
        start = lifecycle.create(board, "", 0, null).join().last();
    }

    @Test
    void entriesComeBackInOrderWithTheirAuthors() {
        Position last = append(append(start, SLOW, "a", "b"), SLOW, "c");

        List<Entry> entries = log.read(board, start, last).join();

        assertThat(entries)
                .extracting(entry -> new String(entry.edit().update(), UTF_8))
                .containsExactly("a", "b", "c");
        assertThat(entries).extracting(entry -> entry.position().number()).containsExactly(1L, 2L, 3L);
        assertThat(entries.getFirst().edit().author()).isEqualTo(new Author("ada", "request-1"));
        assertThat(head().unsavedBytes()).isEqualTo(3);
    }

    @Test
    void aWriterThatIsBehindMayAppendButAnExclusiveOneMayNot() {
        Position first = append(start, SLOW, "a");

        assertThat(log.append(board, Append.exclusive(start, edit("x"), SLOW)).join())
                .isInstanceOf(Append.Overtaken.class);
        assertThat(log.append(board, Append.of(start, List.of(edit("b")), Map.of(), SLOW))
                        .join())
                .isInstanceOfSatisfying(
                        Append.Appended.class,
                        appended -> assertThat(appended.before()).isEqualTo(first));
    }

    @Test
    void aNumberThatRedisUsedAgainIsNotTheSamePosition() {
        Position lost = append(start, SLOW, "a");
        createLog();
        Position last = append(append(start, SLOW, "b"), SLOW, "c");

        assertThat(log.append(board, Append.of(lost, List.of(edit("x")), Map.of(), SLOW))
                        .join())
                .isInstanceOf(Append.Lost.class);
        assertThatThrownBy(() -> Redis.await(log.read(board, lost, last))).isInstanceOf(LostPositionException.class);
    }

    @Test
    void anEntryIsPublishedWithItsPosition() throws InterruptedException {
        BlockingQueue<byte[]> messages = new LinkedBlockingQueue<>();
        redis.subscriptions().subscribe(keys.docChannel(), new Subscriptions.Listener() {
            @Override
            public void subscribed() {
                messages.add(new byte[0]);
            }

            @Override
            public void message(byte[] message) {
                messages.add(message);
            }
        });
        messages.take();
        Position last = append(start, SLOW, "a");

        byte[] message = messages.take();
        Entry entry = Envelope.parse(message).entry().orElseThrow();

        assertThat(entry.before()).isEqualTo(start);
        assertThat(entry.position()).isEqualTo(last);
        assertThat(entry.edit().update()).asString().isEqualTo("a");
        assertThat(Envelope.sentBy(log.sender())).accepts(message);
    }

    @Test
    void aBoardIsClaimedOnlyWhenDueAndOnlyOnce() {
        append(start, SLOW, "a");
        assertThat(claim()).isEmpty();

        schedule.hurry(board, false).join();

        assertThat(claim()).hasSize(1);
        assertThat(claim()).isEmpty();
    }

    @Test
    void aProjectorLeavesTheBoardsOfOtherStoresAlone() {
        append(start, SaveTiming.AT_ONCE, "a");

        assertThat(schedule.claim(keys.shard(), Set.of(Namespace.CODESYNC), 9)
                        .join()
                        .claims())
                .isEmpty();
    }

    @Test
    void aSaveTrimsNothingThatItDidNotHold() {
        Position saved = append(start, SaveTiming.AT_ONCE, "a");
        Schedule.Claim claim = claim().getFirst();
        Head folded = head();
        Position last = append(saved, SLOW, "bb");

        assertThat(schedule.saved(claim, folded, 1).join()).isTrue();

        assertThat(log.read(board, saved, last).join()).hasSize(1);
        assertThat(head().saved()).isEqualTo(saved);
        assertThat(head().unsavedBytes()).isEqualTo(2);
        assertThat(schedule.behind().join())
                .extracting(Schedule.Behind::entries)
                .containsExactly(1L);
        assertThat(ttlOf("head")).isEqualTo(-1);
    }

    @Test
    void aSavedBoardLeavesTheScheduleAndItsKeysExpire() {
        append(start, SaveTiming.AT_ONCE, "a");

        schedule.saved(claim().getFirst(), head(), 1).join();

        assertThat(redis.call(commands -> commands.xlen(keys.of("log"))).join()).isZero();
        assertThat(schedule.claim(keys.shard(), ALL, 9).join().nextDue()).isEmpty();
        assertThat(List.of(ttlOf("head"), ttlOf("log"))).allMatch(seconds -> seconds > 0);
    }

    @Test
    void aProjectorThatLostItsClaimChangesNothing() {
        append(start, SaveTiming.AT_ONCE, "a");
        claim();

        assertThat(schedule.saved(new Schedule.Claim(board, "an earlier token"), head(), 1)
                        .join())
                .isFalse();
        assertThat(head().unsavedEntries()).isOne();
    }

    @Test
    void newEditsDoNotShortenARetryDelay() {
        Position first = append(start, SaveTiming.AT_ONCE, "a");
        schedule.postpone(claim().getFirst(), Duration.ofMinutes(1), "Document store answered 500")
                .join();

        append(first, SaveTiming.AT_ONCE, "b");
        schedule.hurry(board, false).join();

        assertThat(claim()).isEmpty();
        assertThat(head().error()).isEqualTo("Document store answered 500");
    }

    @Test
    void aBoardThatIsServedOrUnsavedCannotBeSealed() {
        leases.renew(board, "node").join();
        assertThat(lifecycle.seal(board, start, "next", Set.of()).join()).isFalse();

        leases.release(board, "node", Leases.Departure.IDLE).join();
        Position last = append(start, SLOW, "a");
        assertThat(lifecycle.seal(board, last, "next", Set.of()).join()).isFalse();
    }

    @Test
    void aSignOfTheNodeJsServiceKeepsABoardFromBeingSealed() {
        leases.doubt(board).join();

        assertThat(lifecycle.seal(board, start, "next", Set.of()).join()).isFalse();
    }

    @Test
    void nothingFromBeforeARebuildCanBeAppendedDuringItOrAfter() {
        Append stale = Append.of(start, List.of(edit("a")), Map.of(), SLOW);
        assertThat(lifecycle.seal(board, start, "next", Set.of(7L, 1L << 52)).join())
                .isTrue();
        assertThat(log.append(board, stale).join()).isInstanceOf(Append.Lost.class);

        lifecycle.unseal(board, "next", true, 2).join();

        assertThat(log.append(board, stale).join()).isInstanceOf(Append.Lost.class);
        assertThat(head().generation()).isEqualTo("next");
        assertThat(log.clientIds(board).join().retired()).containsExactlyInAnyOrder(7L, 1L << 52);
    }

    @Test
    void aRestartParksTheEntriesThatItDrops() {
        Position kept = append(start, SLOW, "a");
        append(kept, SLOW, "b");

        lifecycle
                .restart(board, head(), new LogLifecycle.Restart(LogLifecycle.Cause.DAMAGED, "why", "", 0, kept, null))
                .join();

        assertThat(new ParkedStates(scripts).of(board).join())
                .extracting(part -> new String(part.update(), UTF_8))
                .containsExactly("b");
        assertThat(head().unsavedEntries()).isZero();
    }

    @Test
    void aForeignEntryInTheStreamIsNotedInTheHead() {
        Position first = append(start, SLOW, "a");
        redis.call(commands -> commands.xadd(keys.of("log"), new XAddArgs(), Map.of("junk", new byte[1])))
                .join();

        assertThat(log.append(board, Append.of(first, List.of(edit("b")), Map.of(), SLOW))
                        .join())
                .isInstanceOf(Append.Lost.class);
        assertThat(head().damage()).startsWith("Log entry 2 cannot be added");
    }

    @Test
    void aPurgeLeavesOnlyAnExpiringTombstone() {
        append(start, SLOW, "a");

        lifecycle.purge(board).join();

        assertThat(head().deleted()).isTrue();
        assertThat(ttlOf("head")).isPositive();
        assertThat(redis.call(commands -> commands.dbsize()).join()).isOne();
    }

    @Test
    void aPageOfLargeEntriesIsShort() {
        String large = "x".repeat(600_000);
        Position last = append(start, SLOW, large, large, large, "small");

        assertThat(log.read(board, start, last).join()).hasSize(2);
        List<Entry> all = new ArrayList<>();
        log.readAround(board, start, last, all::add);
        assertThat(all).extracting(entry -> entry.position().number()).containsExactly(1L, 2L, 3L, 4L);
    }

    @Test
    void boardsOfAnUnknownNamespaceAreLeftOutOfEveryList() {
        append(start, SLOW, "a");
        byte[] unknown = "future/board".getBytes(UTF_8);
        byte[] one = "1".getBytes(UTF_8);
        for (String set : List.of("due", "boards", "sizes")) {
            redis.call(commands -> commands.zadd(Keys.ofShard(0, set), 1, unknown))
                    .join();
        }
        redis.call(commands -> commands.hset(Keys.ofShard(0, "parked"), "future/board", one))
                .join();
        redis.call(commands -> commands.hset(
                        Keys.ofShard(0, "head:future/board"),
                        Map.of("v", one, "last", one, "saved", one, "unsavedSince", one)))
                .join();
        BoardIndex index = new BoardIndex(redis, Duration.ofHours(1));

        assertThat(schedule.behind().join()).extracting(Schedule.Behind::board).containsExactly(board);
        assertThat(index.boards().join()).isEmpty();
        assertThat(index.atLeast(0).join()).isEmpty();
        assertThat(new ParkedStates(scripts).sizes().join()).isEmpty();
    }

    @Test
    void twoShortSpellsOf404AreNotOneLongOne() {
        lifecycle.missing(board).join();
        byte[] longAgo = "1".getBytes(UTF_8);
        redis.call(commands -> commands.hset(keys.of("head"), "missingSince", longAgo))
                .join();
        assertThat(lifecycle.missing(board).join()).isGreaterThan(Duration.ofDays(1));

        redis.call(commands -> commands.hset(keys.of("head"), "missingSeenAt", longAgo))
                .join();

        assertThat(lifecycle.missing(board).join()).isZero();
    }

    @Test
    void aNodeThatStopsDoesNotStartTheRebuildThatAnOperatorAskedFor() {
        leases.renew(board, "node").join();
        redis.call(commands -> commands.hset(keys.of("head"), "compactAsked", new byte[] {'1'}))
                .join();

        leases.release(board, "node", Leases.Departure.INTERRUPTED).join();
        assertThat(head().compactionWanted()).isFalse();

        leases.renew(board, "node").join();
        leases.release(board, "node", Leases.Departure.IDLE).join();
        assertThat(head().compactionWanted()).isTrue();
    }

    private Position append(Position after, SaveTiming timing, String... updates) {
        List<Edit> edits = Stream.of(updates).map(BoardLogTest::edit).toList();
        return ((Append.Appended) log.append(board, Append.of(after, edits, Map.of(), timing))
                        .join())
                .last();
    }

    private static Edit edit(String update) {
        return new Edit(Edit.Kind.EDIT, new Author("ada", "request-1"), update.getBytes(UTF_8));
    }

    private Head head() {
        return log.head(board).join().orElseThrow();
    }

    private List<Schedule.Claim> claim() {
        return schedule.claim(keys.shard(), ALL, 9).join().claims();
    }

    private long ttlOf(String key) {
        return redis.call(commands -> commands.ttl(keys.of(key))).join();
    }
}
