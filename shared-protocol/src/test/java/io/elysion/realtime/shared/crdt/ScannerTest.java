package io.elysion.realtime.shared.crdt;

import static io.elysion.realtime.shared.crdt.Handmade.EMBED;
import static io.elysion.realtime.shared.crdt.Handmade.FORMAT;
import static io.elysion.realtime.shared.crdt.Handmade.GC;
import static io.elysion.realtime.shared.crdt.Handmade.IN_ROOT;
import static io.elysion.realtime.shared.crdt.Handmade.LEFT;
import static io.elysion.realtime.shared.crdt.Handmade.NO_DELETIONS;
import static io.elysion.realtime.shared.crdt.Handmade.SKIP;
import static io.elysion.realtime.shared.crdt.Handmade.STRING;
import static io.elysion.realtime.shared.crdt.Handmade.SUBDOCUMENT;
import static io.elysion.realtime.shared.crdt.Handmade.TRUE;
import static io.elysion.realtime.shared.crdt.Handmade.TYPE;
import static io.elysion.realtime.shared.crdt.Handmade.VALUE;
import static io.elysion.realtime.shared.crdt.Handmade.bytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import io.elysion.realtime.shared.crdt.content.SharedArray;
import io.elysion.realtime.shared.crdt.content.Value;
import io.elysion.realtime.shared.wire.MalformedException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScannerTest {

    static Stream<Arguments> malformed() {
        return Stream.of(
                argumentSet("bytes after the end", "Bytes after the end", bytes(0, 0, 0)),
                argumentSet("an overstated count of clients", "Unexpected end of data", bytes(1L << 30, 0)),
                argumentSet("an overstated count of structs", "Unexpected end of data", bytes(1, 1L << 30, 1, 0, 0)),
                argumentSet("an overstated count of values", "Unexpected end of data", inRoot(VALUE, 1L << 30, TRUE)),
                argumentSet("an overstated string", "Unexpected end of data", inRoot(STRING, 100, 97)),
                argumentSet(
                        "too many clients",
                        "Too many clients",
                        bytes(Limits.CLIENTS + 1L, new byte[2 * Limits.CLIENTS])),
                argumentSet("a client without structs", "Client without structs", bytes(1, 0, 1, 0, 0)),
                argumentSet("a repeated client", "Repeated client", bytes(2, 1, 1, 0, GC, 1, 1, 1, 1, GC, 1, 0)),
                argumentSet(
                        "a client id of 54 bits",
                        "Number too long",
                        bytes(1, 1, Collections.nCopies(7, 0x80), 0x10, 0, GC, 1, 0)),
                argumentSet("a clock that would wrap", "Clock too large", bytes(1, 1, 1, 1L << 35, GC, 1, 0)),
                argumentSet(
                        "a length that would wrap the clock",
                        "Clock too large",
                        bytes(1, 1, 1, 1, GC, (1L << 31) - 1, 0)),
                argumentSet(
                        "a neighbour that would wrap",
                        "Clock too large",
                        bytes(1, 1, 1, 0, LEFT | STRING, 2, 1L << 32, "a", 0)),
                argumentSet(
                        "a neighbour from the future",
                        "Struct depends on a later one",
                        bytes(1, 1, 1, 0, LEFT | STRING, 1, 0, "a", 0)),
                argumentSet("empty garbage", "Zero length", bytes(1, 1, 1, 0, GC, 0, 0)),
                argumentSet("an empty string", "Zero length", inRoot(STRING, "")),
                argumentSet("no values", "Zero length", inRoot(VALUE, 0)),
                argumentSet("only a gap", "Gap without structs after it", bytes(1, 1, 1, 0, SKIP, 1, 0)),
                argumentSet("garbage with flags", "Unknown content", bytes(1, 1, 1, 0, LEFT | GC, 2, 0, 1, 0)),
                argumentSet("legacy JSON content", "Unknown content", inRoot(2, 1, "1")),
                argumentSet("a content ref with a high bit", "Unknown content", inRoot(16 | STRING, "a")),
                argumentSet("type ref 15", "Unknown content", inRoot(TYPE, 15)),
                argumentSet(
                        "a third kind of parent", "Unknown kind of parent", bytes(1, 1, 1, 0, STRING, 2, 2, 0, "a", 0)),
                argumentSet("an unknown value", "Unknown kind of value", inRoot(VALUE, 1, 115)),
                argumentSet(
                        "an endless integer",
                        "Number too long",
                        inRoot(VALUE, 1, 125, Collections.nCopies(8, 0xff), 1)),
                argumentSet("invalid UTF-8 in a value", "Invalid UTF-8", inRoot(VALUE, 1, 119, 1, 0xff)),
                argumentSet("a deep value", "Value nested too deeply", inRoot(VALUE, 1, nestedArrays(100_000))),
                argumentSet("a deep embed", "Invalid JSON", inRoot(EMBED, "[".repeat(257) + "]".repeat(257))),
                argumentSet(
                        "a subdocument with null options",
                        "Subdocument without options",
                        inRoot(SUBDOCUMENT, "guid", 126)),
                argumentSet("a client without deletions", "Zero length", bytes(0, 1, 1, 0)),
                argumentSet("an empty deletion", "Zero length", bytes(0, 1, 1, 1, 0, 0)),
                argumentSet("a client deleting twice", "Repeated client", bytes(0, 2, 1, 1, 0, 1, 1, 1, 5, 1)),
                argumentSet("overlapping deletions", "Deletions out of order", bytes(0, 1, 1, 2, 0, 3, 2, 1)));
    }

    @ParameterizedTest
    @MethodSource("malformed")
    void aMalformedUpdateIsRefusedWithItsReason(String reason, byte[] bytes) {
        assertThatThrownBy(() -> Update.scan(bytes))
                .isInstanceOf(MalformedException.class)
                .hasMessage(reason);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "undefined",
                "NaN",
                "1 2",
                "{",
                "[1,]",
                "01",
                "1.",
                "'a'",
                "\"a",
                "\"\\x\"",
                "[\"\n\"]",
                "\uFEFF1"
            })
    void aFormatOnWhichJsonParseThrowsIsRefused(String json) {
        byte[] bytes = inRoot(FORMAT, "bold", json);
        assertThatThrownBy(() -> Yjs.ask("structure", List.of(bytes))).hasMessageContaining("SyntaxError");
        assertThatThrownBy(() -> Update.scan(bytes)).hasMessage("Invalid JSON");
    }

    @Test
    void everyTruncationOfAnUpdateIsRefused() {
        byte[] whole = Yjs.view("state", Yjs.log(1)).binaryValue();
        for (int length = 0; length < whole.length; length++) {
            byte[] cut = Arrays.copyOf(whole, length);
            assertThatThrownBy(() -> Update.scan(cut)).isInstanceOf(MalformedException.class);
        }
    }

    @Test
    void aValueAsDeepAsTheLimitSurvivesTheEngine() {
        byte[] value = nestedArrays(Limits.VALUE_DEPTH);
        try (Replica replica = Replica.load(Update.scan(inRoot(VALUE, 1, value)))) {
            assertThat(replica.content("root")).isEqualTo(new SharedArray(List.of(new Value(value))));
        }
    }

    @Test
    void aMalformedStateVectorIsRefused() {
        assertThat(List.of(bytes(), bytes(1L << 30), bytes(1, 1, 1L << 31), bytes(2, 1, 1, 1, 2), bytes(0, 0)))
                .allSatisfy(bytes ->
                        assertThatThrownBy(() -> StateVector.scan(bytes)).isInstanceOf(MalformedException.class));
    }

    @Test
    void stateVectorsAreEqualWhateverTheirOrderAndZeros() {
        assertThat(StateVector.scan(bytes(3, 1, 5, 2, 6, 3, 0))).isEqualTo(StateVector.scan(bytes(2, 2, 6, 1, 5)));
    }

    private static byte[] inRoot(int contentRef, Object... content) {
        return bytes(1, 1, 1, 0, contentRef, IN_ROOT, "root", bytes(content), NO_DELETIONS);
    }

    private static byte[] nestedArrays(int depth) {
        return bytes(Collections.nCopies(depth, bytes(117, 1)), TRUE);
    }
}
