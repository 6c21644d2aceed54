package io.elysion.realtime.shared.crdt;

import static io.elysion.realtime.shared.crdt.Handmade.DELETED;
import static io.elysion.realtime.shared.crdt.Handmade.FORMAT;
import static io.elysion.realtime.shared.crdt.Handmade.IN_ROOT;
import static io.elysion.realtime.shared.crdt.Handmade.IN_TYPE;
import static io.elysion.realtime.shared.crdt.Handmade.KEY;
import static io.elysion.realtime.shared.crdt.Handmade.LEFT;
import static io.elysion.realtime.shared.crdt.Handmade.MAP;
import static io.elysion.realtime.shared.crdt.Handmade.NO_DELETIONS;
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

import io.elysion.realtime.shared.crdt.content.SharedText;
import io.elysion.realtime.shared.crdt.content.Value;
import io.elysion.realtime.shared.wire.Lib0Reader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class ReplicaTest {

    private static final String DATA = "ELYSION_TEST_DATA";

    private final Replica replica = new Replica();

    @AfterEach
    void close() {
        replica.close();
    }

    @Test
    void writingInsideANodeThatAnotherDeletesEndsAsInYjsInEveryOrder() {
        List<Update> updates = Yjs.updates(Yjs.ask("writeInsideDeletedNode", ""));
        for (List<Update> order : orders(updates)) {
            try (Replica server = new Replica()) {
                Deque<Update> waiting = new ArrayDeque<>(order);
                for (int tries = 0; tries < 25 && !waiting.isEmpty(); tries++) {
                    Update update = waiting.remove();
                    if (server.inspect(update) instanceof Change change) {
                        server.apply(change);
                    } else {
                        waiting.add(update);
                    }
                }
                assertThat(server.content("xml").toJson().stringValue()).isEqualTo("<ul><br></br><hr></hr></ul>");
                assertThat(Yjs.view("structure", List.of(server.state()))).isEqualTo(Yjs.view("structure", order));
            }
        }
    }

    @Test
    void cutSurrogatePairsBecomeReplacementCharactersAsInYjsAlsoAfterARestart() {
        List<Update> updates = Yjs.updates(Yjs.ask("cutEmoji", ""));
        updates.forEach(replica::merge);
        try (Replica restarted = Replica.load(replica.state())) {
            assertThat(replica.text("text"))
                    .isEqualTo("\uFFFDx\uFFFD\uFFFD😀")
                    .isEqualTo(restarted.text("text"))
                    .isEqualTo(Yjs.view("json", updates).get("text").stringValue());
        }
    }

    @Test
    void aTextsSizeIsKnownWithoutReadingIt() {
        replica.merge(struct(1, 0, STRING, IN_ROOT, "file", "hello"));
        replica.merge(deletion(1, 0, 2));
        assertThat(replica.textBytes("file")).isEqualTo(3);

        replica.merge(struct(1, 5, LEFT | STRING, 1, 4, "中文"));
        replica.merge(deletion(1, 5, 1));
        assertThat(replica.text("file")).isEqualTo("llo文");
        assertThat(replica.textBytes("file")).isEqualTo(6);
    }

    @Test
    void theMarksThatAReaderTidiesUpCanBeLeftOutOfItsChange() {
        List<Update> updates = Yjs.updates(Yjs.ask("tidiedMarks", ""));
        updates.subList(0, 2).forEach(replica::merge);
        Change tidying = (Change) replica.inspect(updates.getLast());
        Change erasing = (Change) replica.inspect(deletion(1, 12, 3));

        assertThat(tidying.withoutDeletedMarks(place -> true)).isEqualTo(new Unchanged());
        assertThat(tidying.withoutDeletedMarks(place -> false)).isSameAs(tidying);
        assertThat(((Change) erasing.withoutDeletedMarks(place -> true)).deletions())
                .extracting(Deletion::kind)
                .containsExactly(ContentKind.STRING);
    }

    @Test
    void aValueWithARightNeighbourAtAMapKeyIsInvalid() {
        replica.merge(struct(1, 0, KEY | VALUE, IN_ROOT, "map", "k", 1, TRUE));

        assertThat(replica.inspect(struct(2, 0, Handmade.RIGHT | VALUE, 1, 0, 1, TRUE)))
                .isEqualTo(new Invalid("Right neighbour at a map key"));
    }

    @Test
    void twoEqualSeedsAreOne() {
        replica.merge(Seed.of(7, "file:a", "é😀", "registry", "a"));
        assertThat(replica.merge(Seed.of(7, "file:a", "é😀", "registry", "a"))).isNull();
        replica.merge(Seed.of(8, "file:b", "", "registry", "b"));

        assertThat(Yjs.view("structure", List.of(replica.state()))
                        .at("/roots/file:a/list/0/text")
                        .stringValue())
                .isEqualTo("é😀");
        assertThat(replica.content("registry").toJson().toString()).isEqualTo("{\"a\":true,\"b\":true}");
    }

    @Test
    void anEditWinsOverADeletedValueOfAHigherClient() {
        replica.merge(struct(Lib0Reader.MAX_NUMBER, 0, KEY | DELETED, IN_ROOT, "map", "k", 3));
        replica.merge(replica.prepare(new Draft().set("map", "k", Value.of("back"))));
        assertThat(replica.entry("map", "k")).isEqualTo(Value.of("back"));
    }

    @Test
    void jsonIsEncodedAsYjsEncodesIt() {
        JsonNode json = JsonMapper.shared()
                .readTree(
                        "{\"z\":[0,-1,63,-64,2147483647,2147483648,1700000000001,0.5,0.1],\"a\":[null,true,\"é\",{}]}");
        Update update = replica.prepare(new Draft().set("map", "k", Value.of(json)));

        assertThat(Value.of(json).toJson()).isEqualTo(json);
        assertThat(Yjs.view("json", List.of(update)).at("/map/k")).isEqualTo(json);
        assertThat(Yjs.view("content", List.of(update)).at("/map/map/k").stringValue())
                .isEqualTo(HexFormat.of().formatHex(Value.of(json).encoded()));
    }

    @Test
    void aListInsideAMapIsReadAndSurvivesARebuild() {
        replica.merge(struct(1, 0, KEY | TYPE, IN_ROOT, "session", "comments", MAP));
        replica.merge(struct(1, 1, VALUE, IN_TYPE, 1, 0, 1, TRUE));

        assertThat(replica.content("session").toJson()).hasToString("{\"comments\":{\"children\":[true]}}");
        assertRebuildKeeps("session");
    }

    @Test
    void valuesInsideATextAreReadAndSurviveARebuild() {
        replica.merge(struct(1, 0, STRING, IN_ROOT, "text", "a"));
        replica.merge(struct(1, 1, LEFT | VALUE, 1, 0, 1, TRUE));

        assertThat(replica.content("text").toJson()).hasToString("{\"children\":[\"a\",true]}");
        assertRebuildKeeps("text");
    }

    @Test
    void aLexicalRootPrintsAsTheXmlTextThatItIs() {
        JsonNode lexical = Yjs.ask("lexicalRoot", "");
        Yjs.updates(lexical.get("updates")).forEach(replica::merge);

        assertThat(replica.content("root").toJson()).isEqualTo(lexical.get("json"));
    }

    @Test
    void paragraphsOfYjs14PrintWithTheirText() {
        List<Update> updates = Yjs.updates(Yjs.ask("paragraphs14", ""));
        updates.forEach(replica::merge);

        assertThat(replica.content("one").toJson())
                .isEqualTo(Yjs.view("json14", updates).get("one"));
    }

    private void assertRebuildKeeps(String root) {
        Update rebuilt =
                replica.rebuilt("meta", "generation", "second", new Random(1)).orElseThrow();
        assertThat(Yjs.view("structure", List.of(rebuilt)).at("/roots/" + root))
                .isEqualTo(Yjs.view("structure", List.of(replica.state())).at("/roots/" + root));
    }

    @Test
    void aTextWithEndlessFormatsKeepsItsCharactersAndPreventsARebuildOrAnEdit() {
        List<byte[]> structs = new ArrayList<>(List.of(bytes(STRING, IN_ROOT, "text", "a")));
        for (long clock = 1; clock < 6000; clock += 2) {
            structs.add(bytes(LEFT | FORMAT, 1, clock - 1, "format" + clock, "1"));
            structs.add(bytes(LEFT | STRING, 1, clock, "a"));
        }
        replica.merge(update(1, (long) structs.size(), 1, 0, structs, NO_DELETIONS));

        assertThat(((SharedText) replica.content("text")).text()).hasSize(3001);
        assertThatThrownBy(() -> replica.prepare(new Draft().replace("text", SharedText.plain("a"))))
                .isInstanceOf(InexactContentException.class);
        assertThat(replica.rebuilt("meta", "generation", "second", new Random(1)))
                .isEmpty();
    }

    @Test
    void aClosedReplicaCannotBeUsed() {
        replica.close();

        assertThatThrownBy(replica::state).isInstanceOf(IllegalStateException.class);
    }

    @ParameterizedTest(name = "gc {0}")
    @ValueSource(booleans = {true, false})
    void aWornBoardLoadsAndItsRebuildDropsTheTombstones(boolean gc) {
        Update state = Yjs.updates(Yjs.ask("wornBoard", Map.of("writes", 350_000, "gc", gc)))
                .getFirst();
        replica.merge(state);

        assertThat(replica.entry("elements", "element-3499").toJson().get("x").intValue())
                .isEqualTo(349_999);
        try (Replica rebuilt = Replica.load(
                replica.rebuilt("meta", "generation", "second", new Random(1)).orElseThrow())) {
            assertThat(rebuilt.content("elements")).isEqualTo(replica.content("elements"));
            assertThat(rebuilt.memoryBytes()).isLessThan(replica.memoryBytes() / 10);
        }
    }

    @Test
    @EnabledIfEnvironmentVariable(named = DATA, matches = ".+")
    void aLargeDocumentWithNestedTypesComesBackTheSame() throws IOException {
        Update original = Update.scan(Files.readAllBytes(Path.of(System.getenv(DATA), "y-octo-large.bin")));
        replica.merge(original);

        assertThat(Yjs.view("structure", List.of(replica.state()))).isEqualTo(Yjs.view("structure", List.of(original)));
        assertThat(ContentView.of(replica.content())).isEqualTo(Yjs.view("content", List.of(original)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"seph-blog1.json.gz", "friendsforever.json.gz"})
    @EnabledIfEnvironmentVariable(named = DATA, matches = ".+")
    void aRealTypingSessionEndsWithItsTextAndCanBeRestoredToItsMiddle(String file) {
        JsonNode trace = Yjs.ask(
                "trace", Path.of(System.getenv(DATA), file).toAbsolutePath().toString());
        List<Update> updates = Yjs.updates(trace.get("updates"));
        updates.subList(0, updates.size() / 2).forEach(replica::merge);
        Structure middle = replica.structure();
        String middleText = replica.text("text");
        updates.subList(updates.size() / 2, updates.size()).forEach(replica::merge);

        assertThat(replica.text("text")).isEqualTo(trace.get("endContent").stringValue());
        assertThat(Yjs.view("json", List.of(replica.state())).get("text")).isEqualTo(trace.get("endContent"));

        replica.merge(replica.prepare(new Draft().restore("text", middle)));
        assertThat(replica.text("text")).isEqualTo(middleText);
    }

    private static List<List<Update>> orders(List<Update> updates) {
        if (updates.isEmpty()) {
            return List.of(List.of());
        }
        List<List<Update>> orders = new ArrayList<>();
        for (Update first : updates) {
            for (List<Update> rest : orders(
                    updates.stream().filter(other -> !other.equals(first)).toList())) {
                orders.add(Stream.concat(Stream.of(first), rest.stream()).toList());
            }
        }
        return orders;
    }
}
