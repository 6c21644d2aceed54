package io.elysion.realtime.shared.crdt;

import static io.elysion.realtime.shared.crdt.Handmade.IN_ROOT;
import static io.elysion.realtime.shared.crdt.Handmade.STRING;
import static io.elysion.realtime.shared.crdt.Handmade.update;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class DeletedContentTest {

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("io.elysion.realtime.shared.crdt.DifferentialTest#seeds")
    void aWholeHistoryMeansTheSameToYjsWithoutItsDeletedContent(int seed) {
        Update merged = Update.scan(Yjs.view("merged", Yjs.log(seed)).binaryValue());

        Update lean = Update.scan(DeletedContent.leftOutOf(merged).bytes());

        assertThat(Yjs.view("structure", List.of(lean))).isEqualTo(Yjs.view("structure", List.of(merged)));
        try (Replica fromLean = Replica.load(lean);
                Replica fromMerged = Replica.load(merged)) {
            assertThat(fromLean.content()).isEqualTo(fromMerged.content());
        }
    }

    @ParameterizedTest
    @CsvSource({"0, 4000", "1, 3998", "3, 3000", "0, 2003", "2000, 2000"})
    void theDeletedPartOfATextIsCutOutEvenBetweenTheHalvesOfAnEmoji(long start, long length) {
        Update pasted = update(1, 1, 1L, 0L, STRING, IN_ROOT, "text", "aé😀".repeat(1000), 1, 1L, 1, start, length);

        Update lean = Update.scan(DeletedContent.leftOutOf(pasted).bytes());

        assertThat(lean.size()).isLessThan((int) (4000 - length) * 7 / 4 + 64);
        assertThat(Yjs.view("json", List.of(lean))).isEqualTo(Yjs.view("json", List.of(pasted)));
    }

    @Test
    void aChangeFreesTheBytesThatItDeletes() {
        try (Replica replica = Replica.load(Handmade.struct(1, 0, STRING, IN_ROOT, "text", "aé😀b"))) {
            assertThat(replica.bytesFreedBy((Change) replica.inspect(Handmade.deletion(1, 1, 3))))
                    .isEqualTo("é😀".getBytes(UTF_8).length);
        }
    }
}
