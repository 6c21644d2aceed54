package io.elysion.realtime.shared.crdt;

import static io.elysion.realtime.shared.crdt.Handmade.IN_ROOT;
import static io.elysion.realtime.shared.crdt.Handmade.IN_TYPE;
import static io.elysion.realtime.shared.crdt.Handmade.KEY;
import static io.elysion.realtime.shared.crdt.Handmade.LEFT;
import static io.elysion.realtime.shared.crdt.Handmade.MAP;
import static io.elysion.realtime.shared.crdt.Handmade.NO_DELETIONS;
import static io.elysion.realtime.shared.crdt.Handmade.RIGHT;
import static io.elysion.realtime.shared.crdt.Handmade.STRING;
import static io.elysion.realtime.shared.crdt.Handmade.TRUE;
import static io.elysion.realtime.shared.crdt.Handmade.TYPE;
import static io.elysion.realtime.shared.crdt.Handmade.VALUE;
import static io.elysion.realtime.shared.crdt.Handmade.bytes;
import static io.elysion.realtime.shared.crdt.Handmade.deletion;
import static io.elysion.realtime.shared.crdt.Handmade.struct;
import static io.elysion.realtime.shared.crdt.Handmade.update;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.elysion.realtime.shared.crdt.content.Value;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Measures the real heap. {@code -Delysion.scale=10} makes the documents ten times as large. */
@Isolated
class MemoryTest {
    private static final long SCALE = Long.getLong("elysion.scale", 1);
    private static final long CLIENT = 3_000_000_000L;
    private static final long MANY = 50_000 * SCALE;

    @ParameterizedTest
    @ValueSource(strings = {"worn", "typed", "entries", "nested", "clients", "rows", "images"})
    void aDocumentTakesAtMostThreeTimesItsSizeAndKnowsBothFigures(String shape) {
        // What an earlier test left behind may be freed between the two readings, so a disturbed measurement is
        // repeated.
        await().pollInSameThread()
                .pollDelay(Duration.ZERO)
                .atMost(Duration.ofMinutes(1))
                .untilAsserted(() -> measure(shape));
    }

    private static void measure(String shape) {
        Replica replica = new Replica();
        updatesOf(shape).forEach(replica::merge);
        long encodedBytes = replica.encodedBytes();
        long memoryBytes = replica.memoryBytes();
        Update state = replica.state();

        long withReplica = usedHeap();
        replica.close();
        long heap = withReplica - usedHeap();

        assertThat(heap).isLessThan(3L * state.size() + (64 << 10));
        assertThat((double) memoryBytes / heap).isBetween(0.85, 1.2);
        assertThat((double) encodedBytes / state.size()).isBetween(1.0, 1.04);
        Replica loaded = new Replica();
        Change change = (Change) loaded.inspect(state);
        long estimate = change.cost().memoryBytes();
        loaded.apply(change);
        assertThat((double) estimate / loaded.memoryBytes()).isBetween(0.7, 1.5);
    }

    @ParameterizedTest
    @ValueSource(strings = {"typed", "entries", "nested", "rows", "images"})
    void theEstimateForContentWorkCoversAStructureAndItsContent(String shape) {
        Replica replica = new Replica();
        updatesOf(shape).forEach(replica::merge);

        long before = usedHeap();
        Structure structure = replica.structure();
        structure.content();
        long heap = usedHeap() - before;

        assertThat(structure.rootNames()).hasSize(1);
        assertThat(replica.contentWorkBytes()).isBetween(heap, 8 * heap);
    }

    @Test
    void manyShortRootTextsTakeNoMoreThanOtherContent() {
        Replica replica = new Replica();
        updatesOf("roots").forEach(replica::merge);

        assertThat(replica.memoryBytes()).isLessThan(3L * replica.state().size());
    }

    @ParameterizedTest
    @ValueSource(strings = {"forwards", "backwards", "shuffled"})
    void scatteredDeletionsLeaveNoTinyPages(String order) {
        Replica replica = Replica.load(struct(CLIENT, 0, STRING, IN_ROOT, "text", "x".repeat(100_000)));
        List<Long> clocks = new ArrayList<>(
                LongStream.range(1, 10_000).map(n -> 10 * n).boxed().toList());
        if (order.equals("shuffled")) {
            Collections.shuffle(clocks, new Random(1));
        }

        (order.equals("backwards") ? clocks.reversed() : clocks)
                .forEach(clock -> replica.merge(deletion(CLIENT, clock, 1)));

        assertThat((double) replica.memoryBytes()
                        / Replica.load(replica.state()).memoryBytes())
                .isLessThan(1.3);
    }

    @Test
    void deletedContentGivesItsMemoryBack() {
        Replica replica = Replica.load(struct(CLIENT, 0, STRING, IN_ROOT, "text", "x".repeat(5_000_000)));

        replica.merge(deletion(CLIENT, 1, 4_999_998));

        assertThat(replica.text("text")).isEqualTo("xx");
        assertThat(replica.memoryBytes()).isLessThan(2048);
        assertThat(replica.state().size()).isLessThan(64);
    }

    @Test
    void theTombstonesOfADeletedTypeBecomeOneStruct() {
        Replica replica = Replica.load(struct(CLIENT, 0, KEY | TYPE, IN_ROOT, "map", "inner", MAP));
        replica.merge(structs(
                1,
                MANY,
                n -> n < 3
                        ? bytes(KEY | VALUE, IN_TYPE, CLIENT, 0, "key" + n, 1, TRUE)
                        : bytes(LEFT | VALUE, CLIENT, n - 2, 1, TRUE)));
        assertThat(replica.tombstoneBytes()).isGreaterThan(replica.encodedBytes() * 99 / 100);

        replica.merge(update(0, 1, CLIENT, 2, 0, 1, MANY - 1, 2));
        replica.collectGarbage();

        assertThat(replica.encodedBytes()).isLessThan(64);
        assertThat(replica.memoryBytes()).isLessThan(2048);
    }

    @Test
    void oneKeyThatIsOverwrittenAgainAndAgainTakesNoRoom() {
        Replica replica = new Replica();
        for (long clock = 0; clock < 10_000; clock++) {
            replica.merge(write(clock, 1, Value.of("value " + clock).encoded()));
        }

        assertThat(replica.entry("elements", "element-0")).isEqualTo(Value.of("value 9999"));
        assertThat(replica.encodedBytes()).isLessThan(100);
    }

    @Test
    void structsAndDeletedRangesAreCountedTogether() {
        byte[] bytes = update(1, 1, CLIENT, 0, STRING, IN_ROOT, "text", "x".repeat(100), everyOtherOf(10))
                .bytes();

        assertThat(Update.scan(bytes, 11).structs()).isEqualTo(11);
        assertThatThrownBy(() -> Update.scan(bytes, 10)).isInstanceOf(TooManyStructsException.class);
    }

    private static Stream<Update> updatesOf(String shape) {
        return switch (shape) {
            case "worn" -> {
                byte[] element = Value.of("x".repeat(300)).encoded();
                yield LongStream.range(0, 7 * MANY).mapToObj(clock -> write(clock, 3500 * SCALE, element));
            }
            case "typed" -> typing();
            case "entries" -> Stream.of(structs(0, MANY, n -> bytes(KEY | VALUE, IN_ROOT, "map", "k" + n, 1, TRUE)));
            case "nested" ->
                Stream.of(structs(
                        0,
                        MANY,
                        n -> n % 4 == 0
                                ? bytes(KEY | TYPE, IN_ROOT, "map", "k" + n, MAP)
                                : bytes(KEY | VALUE, IN_TYPE, CLIENT, n - n % 4, "x" + n % 4, 1, TRUE)));
            case "roots" -> Stream.of(structs(0, MANY, n -> bytes(STRING, IN_ROOT, "r" + n, "x")));
            case "clients" ->
                LongStream.range(0, Math.min(MANY, Limits.CLIENTS))
                        .mapToObj(n -> struct(CLIENT + n, 0, KEY | VALUE, IN_ROOT, "visits", "user" + n, 1, TRUE));
            case "rows" ->
                Stream.of(
                        struct(
                                CLIENT,
                                0,
                                VALUE,
                                IN_ROOT,
                                "rows",
                                MANY,
                                repeated(0, MANY, n -> Value.of("row " + n).encoded())),
                        update(0, everyOtherOf(MANY / 2)));
            default ->
                LongStream.range(0, 32 * SCALE)
                        .mapToObj(n -> write(
                                n,
                                Long.MAX_VALUE,
                                Value.of("x".repeat(200 << 10)).encoded()));
        };
    }

    /** Words of five keystrokes, each begun after some earlier character. Every tenth keystroke is taken back. */
    private static Stream<Update> typing() {
        Random random = new Random(1);
        long[] right = {1};
        Stream<Update> keystrokes = LongStream.range(2, 4 * MANY).boxed().flatMap(clock -> {
            boolean startsWord = clock % 5 == 0;
            right[0] = startsWord ? random.nextLong(clock / 5) * 5 + 4 : right[0];
            long left = startsWord ? right[0] - 1 : clock == 2 ? 0 : clock - 1;
            Update typed = struct(CLIENT, clock, LEFT | RIGHT | STRING, CLIENT, left, CLIENT, right[0], "a");
            return clock % 10 == 7 ? Stream.of(typed, deletion(CLIENT, clock, 1)) : Stream.of(typed);
        });
        return Stream.concat(Stream.of(struct(CLIENT, 0, STRING, IN_ROOT, "text", "ab")), keystrokes);
    }

    /** One of the writes that go round so many keys. */
    private static Update write(long clock, long keys, byte[] value) {
        return clock < keys
                ? struct(CLIENT, clock, KEY | VALUE, IN_ROOT, "elements", "element-" + clock, 1, value)
                : struct(CLIENT, clock, LEFT | VALUE, CLIENT, clock - keys, 1, value);
    }

    private static byte[] everyOtherOf(long deletions) {
        return bytes(1, CLIENT, deletions, repeated(0, deletions, n -> bytes(2 * n, 1)));
    }

    private static Update structs(long clock, long count, LongFunction<byte[]> struct) {
        return update(1, count, CLIENT, clock, repeated(clock, count, struct), NO_DELETIONS);
    }

    private static List<byte[]> repeated(long from, long count, LongFunction<byte[]> part) {
        return LongStream.range(from, from + count).mapToObj(part).toList();
    }

    /** The least of several readings, since a collector may leave some garbage in place, and other threads allocate. */
    private static long usedHeap() {
        long least = Long.MAX_VALUE;
        for (int reading = 0; reading < 4; reading++) {
            System.gc();
            long used = ManagementFactory.getMemoryPoolMXBeans().stream()
                    .filter(pool -> pool.getCollectionUsage() != null)
                    .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                    .sum();
            least = Math.min(least, used);
        }
        return least;
    }
}
