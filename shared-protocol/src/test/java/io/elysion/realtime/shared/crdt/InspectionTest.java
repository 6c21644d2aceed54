package io.elysion.realtime.shared.crdt;

import static io.elysion.realtime.shared.crdt.Handmade.DELETED;
import static io.elysion.realtime.shared.crdt.Handmade.GC;
import static io.elysion.realtime.shared.crdt.Handmade.IN_ROOT;
import static io.elysion.realtime.shared.crdt.Handmade.IN_TYPE;
import static io.elysion.realtime.shared.crdt.Handmade.KEY;
import static io.elysion.realtime.shared.crdt.Handmade.LEFT;
import static io.elysion.realtime.shared.crdt.Handmade.MAP;
import static io.elysion.realtime.shared.crdt.Handmade.NO_DELETIONS;
import static io.elysion.realtime.shared.crdt.Handmade.RIGHT;
import static io.elysion.realtime.shared.crdt.Handmade.SKIP;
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

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class InspectionTest {

    private final Replica replica = new Replica();

    /** Client 1 wrote {@code elements.e} at clock 0, the map {@code session.comments} at 1, and "ab" in a text at 2. */
    @BeforeEach
    void writeBoard() {
        replica.merge(struct(1, 0, KEY | VALUE, IN_ROOT, "elements", "e", 1, TRUE));
        replica.merge(struct(1, 1, KEY | TYPE, IN_ROOT, "session", "comments", MAP));
        replica.merge(struct(1, 2, STRING, IN_ROOT, "text", "ab"));
    }

    @AfterEach
    void close() {
        replica.close();
    }

    @Test
    void aWriteInsideATypeIsToldApartFromOneToItsEntry() {
        Place inside = onlyWrite(struct(2, 0, KEY | VALUE, IN_TYPE, 1, 1, "thread", 1, TRUE))
                .place();
        Place entry = onlyWrite(struct(2, 0, LEFT | TYPE, 1, 1, MAP)).place();

        assertThat(inside.path()).containsExactly("session", "comments", "thread");
        assertThat(inside.isInside("session", "comments")).isTrue();
        assertThat(inside.isEntry("session", "comments")).isFalse();
        assertThat(entry.isInside("session", "comments")).isFalse();
        assertThat(entry.isEntry("session", "comments")).isTrue();
        assertThat(replica.kindAt("session", "comments")).isEqualTo(ContentKind.MAP);
        assertThat(replica.kindAt("elements", "e")).isEqualTo(ContentKind.VALUE);
        assertThat(replica.kindAt("session", "timer")).isNull();
    }

    @Test
    void aTombstoneAtAKeyIsAWriteAndItsChangeNamesTheValueThatItDeleted() {
        Update tombstone = struct(2, 0, LEFT | DELETED, 1, 0, 1);
        assertThat(onlyWrite(tombstone).place().path()).containsExactly("elements", "e");

        assertThat(replica.merge(tombstone).parts().deletes().covers(1, 0, 1)).isTrue();
        assertThat(replica.kindAt("elements", "e")).isNull();
    }

    @Test
    void aDeletionIsAChangeOnlyOnce() {
        StateVector before = replica.stateVector();
        assertThat(replica.merge(deletion(1, 2, 1))).isNotNull();
        assertThat(replica.stateVector()).isEqualTo(before);
        assertThat(replica.merge(deletion(1, 2, 1))).isNull();
        assertThat(replica.merge(deletion(1, 2, 2)).bytes())
                .isEqualTo(deletion(1, 3, 1).bytes());
    }

    @Test
    void onlyTheNewPartOfAStructCountsAndItFollowsItsKnownPart() {
        Change change = (Change) replica.inspect(struct(1, 2, STRING, IN_ROOT, "elsewhere", "abé"));

        assertThat(change.writes())
                .containsExactly(new Write(1, 4, 1, new Place("text", null), ContentKind.STRING, 6, 2));
        assertThat(change.newBytes()).isEqualTo(6);
        replica.apply(change);
        assertThat(replica.text("text")).isEqualTo("abé");
    }

    @Test
    void anUpdateThatLacksAnythingIsIncompleteAndChangesNothing() {
        byte[] before = replica.state().bytes();
        assertThat(List.of(
                        struct(1, 5, LEFT | STRING, 1, 3, "after a gap"),
                        update(1, 3, 2, 0, GC, 1, SKIP, 1, GC, 1, NO_DELETIONS),
                        struct(2, 0, LEFT | STRING, 1, 4, "unknown left"),
                        struct(2, 0, LEFT | RIGHT | STRING, 1, 2, 9, 0, "unknown right"),
                        struct(2, 0, STRING, IN_TYPE, 9, 0, "unknown parent"),
                        update(
                                2,
                                1,
                                3,
                                0,
                                LEFT | STRING,
                                2,
                                0,
                                "circle",
                                1,
                                2,
                                0,
                                LEFT | STRING,
                                3,
                                0,
                                "circle",
                                NO_DELETIONS),
                        deletion(1, 3, 2)))
                .allSatisfy(update -> {
                    assertThat(replica.inspect(update)).isInstanceOf(Incomplete.class);
                    assertThatThrownBy(() -> replica.merge(update)).isInstanceOf(UnmergeableException.class);
                });
        assertThat(replica.state().bytes()).isEqualTo(before);
    }

    @Test
    void writesBehindAGapCanStillBePlaced() {
        Update stuck = update(
                1,
                3,
                2,
                7,
                bytes(KEY | TYPE, IN_TYPE, 1, 1, "thread", MAP),
                bytes(LEFT | VALUE, 2, 6, 1, TRUE),
                bytes(KEY | VALUE, IN_TYPE, 2, 7, "resolved", 1, TRUE),
                NO_DELETIONS);

        assertThat(((Incomplete) replica.inspect(stuck)).placeableWrites())
                .extracting(write -> String.join(".", write.place().path()))
                .containsExactly("session.comments.thread", "session.comments.thread.resolved");
    }

    @Test
    void aStructThatFitsNowhereIsInvalid() {
        assertThat(replica.inspect(struct(2, 0, LEFT | RIGHT | VALUE, 1, 2, 1, 0, 1, TRUE)))
                .isEqualTo(new Invalid("Neighbours in different places"));
        assertThat(replica.inspect(struct(2, 0, VALUE, IN_TYPE, 1, 0, 1, TRUE)))
                .isEqualTo(new Invalid("Parent is not a shared type"));
        assertThat(replica.inspect(struct(2, 0, LEFT | STRING, 1, 0, "a")))
                .isEqualTo(new Invalid("Text content at a map key"));
        assertThat(replica.inspect(struct(2, 0, KEY | VALUE, IN_TYPE, 1, 1, "k", 2, TRUE, TRUE)))
                .isEqualTo(new Invalid("Several values at one map key"));
    }

    @Test
    void typesCannotOutgrowTheDepthLimitOneUpdateAtATime() {
        replica.merge(struct(2, 0, KEY | TYPE, IN_ROOT, "deep", "k", MAP));
        long clock = 1;
        for (; clock < Limits.TYPE_DEPTH; clock++) {
            replica.merge(struct(2, clock, KEY | TYPE, IN_TYPE, 2, clock - 1, "k", MAP));
        }
        assertThat(replica.inspect(struct(2, clock, KEY | TYPE, IN_TYPE, 2, clock - 1, "k", MAP)))
                .isEqualTo(new Invalid("Types nested too deeply"));

        assertThat(replica.rebuilt("meta", "generation", "second", new Random(1)))
                .isPresent();
        replica.merge(deletion(2, 0, 1));
        assertThat(replica.content()).doesNotContainKey("deep");
    }

    @Test
    void aDocumentCannotOutgrowTheClientLimit() {
        List<byte[]> sections = IntStream.range(0, Limits.CLIENTS)
                .mapToObj(i -> bytes(1, i + 2L, 0, GC, 1))
                .toList();
        assertThat(replica.inspect(update((long) Limits.CLIENTS, sections, NO_DELETIONS)))
                .isEqualTo(new Invalid("Too many clients"));
    }

    @Test
    void aStructWithOneCollectedNeighbourHasNoEffectAsInYjs() {
        Update base = replica.state();
        Update halfGone = update(1, 2, 2, 0, GC, 1, LEFT | RIGHT | STRING, 2, 0, 1, 3, "X", NO_DELETIONS);

        assertThat(((Change) replica.inspect(halfGone)).writes())
                .extracting(Write::place)
                .containsOnlyNulls();
        replica.merge(halfGone);
        assertThat(replica.text("text")).isEqualTo("ab");
        assertThat(Yjs.view("structure", List.of(replica.state())))
                .isEqualTo(Yjs.view("structure", List.of(base, halfGone)));
    }

    @Test
    void garbageUnderAClientIdNamesThatClientAsAWriter() {
        assertThat(((Change) replica.inspect(struct(1, 4, GC, 1000L))).writers())
                .containsExactly(1L);
    }

    @Test
    void aChangeCannotBeAppliedToAnotherStateThanItWasInspectedAgainst() {
        Change stale = (Change) replica.inspect(struct(1, 4, GC, 1));
        replica.merge(struct(1, 4, GC, 2));
        assertThatThrownBy(() -> replica.apply(stale)).isInstanceOf(IllegalStateException.class);
    }

    private Write onlyWrite(Update update) {
        List<Write> writes = ((Change) replica.inspect(update)).writes();
        assertThat(writes).hasSize(1);
        return writes.getFirst();
    }
}
