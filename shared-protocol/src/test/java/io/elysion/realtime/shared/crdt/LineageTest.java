package io.elysion.realtime.shared.crdt;

import static io.elysion.realtime.shared.crdt.Handmade.IN_ROOT;
import static io.elysion.realtime.shared.crdt.Handmade.KEY;
import static io.elysion.realtime.shared.crdt.Handmade.TRUE;
import static io.elysion.realtime.shared.crdt.Handmade.VALUE;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;

class LineageTest {

    private static final Update BOX = entry(1, "box");

    @Test
    void anOldCopyIsRecognisedInEveryLaterGenerationEvenIfAllThatItHoldsWasRemoved() {
        try (Replica first = Replica.load(BOX)) {
            first.merge(Handmade.deletion(1, 0, 1));
            try (Replica second = rebuild(first);
                    Replica third = rebuild(second)) {
                assertThat(isOld(BOX, second)).isTrue();
                assertThat(isOld(BOX, third)).isTrue();
                assertThat(third.content()).containsOnlyKeys("meta");
            }
        }
    }

    @Test
    void aNewKeyIsNoSignOfAnOldCopyAndNeitherIsAWriteAfterSyncing() {
        try (Replica first = Replica.load(BOX);
                Replica second = rebuild(first)) {
            long rebuilder = second.stateVector().clients().iterator().next();

            assertThat(isOld(BOX, second)).isTrue();
            assertThat(isOld(entry(2, "drawn offline"), second)).isFalse();
            assertThat(isOld(Handmade.struct(2, 0, Handmade.LEFT | KEY | VALUE, rebuilder, 0L, 1, TRUE), second))
                    .isFalse();
        }
    }

    private static Update entry(long client, String key) {
        return Handmade.struct(client, 0, KEY | VALUE, IN_ROOT, "elements", key, 1, TRUE);
    }

    private static Replica rebuild(Replica original) {
        Update copy =
                original.rebuilt("meta", "generation", "next", new Random(1)).orElseThrow();
        return Replica.load(Lineage.withTombstones(copy, original, "meta", "generation"));
    }

    private static boolean isOld(Update update, Replica rebuilt) {
        return Lineage.of(rebuilt, "meta", "generation").isUnknownTo((Change) rebuilt.inspect(update));
    }
}
