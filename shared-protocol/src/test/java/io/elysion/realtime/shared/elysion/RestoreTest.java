package io.elysion.realtime.shared.elysion;

import static org.assertj.core.api.Assertions.assertThat;

import io.elysion.realtime.shared.crdt.Draft;
import io.elysion.realtime.shared.crdt.Replica;
import io.elysion.realtime.shared.crdt.content.SharedMap;
import io.elysion.realtime.shared.crdt.content.Value;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

class RestoreTest {
    private static final Instant NOW = Instant.ofEpochMilli(1_800_000_000_123L);

    @Test
    void aRestoredElementOutranksBothOfItsVersions() {
        JsonNode elements = restore(
                        "{'elements': {'moved': {'x': 1, 'version': 2}, 'ahead': {'x': 1, 'version': 9}, 'lost': {'version': 4}}}",
                        "{'elements': {'moved': {'x': 5, 'version': 7}, 'ahead': {'x': 5, 'version': 3}}}")
                .get("elements");

        elements.forEach(element -> {
            assertThat(((ObjectNode) element).remove("versionNonce").intValue()).isPositive();
            assertThat(((ObjectNode) element).remove("updated").longValue()).isEqualTo(NOW.toEpochMilli());
        });
        assertThat(elements)
                .isEqualTo(json(
                        "{'moved': {'x': 1, 'version': 8}, 'ahead': {'x': 1, 'version': 10}, 'lost': {'version': 5}}"));
    }

    @Test
    void anElementThatTheOldStateLacksIsMarkedDeleted() {
        JsonNode element =
                restore("{}", "{'elements': {'new': {'x': 1, 'version': 3}}}").at("/elements/new");
        assertThat(((ObjectNode) element).remove(List.of("versionNonce", "updated")))
                .isEqualTo(json("{'x': 1, 'version': 4, 'isDeleted': true}"));
    }

    @Test
    void missingFilesAreAddedAndNothingElseIsTouched() {
        assertThat(restore(
                        "{'files': {'kept': 0, 'missing': 2}, 'session': {'timer': 'old'}, 'meta': {'grid': 'old'}}",
                        "{'files': {'kept': 1, 'newer': 3}, 'session': {'timer': 'live'}}"))
                .isEqualTo(json("{'files': {'kept': 1, 'missing': 2, 'newer': 3}, 'session': {'timer': 'live'}}"));
    }

    @Test
    void stampsKeyOrderAndDeletedElementsMakeNoEdit() {
        try (Replica old = replicaOf(
                        "{'elements': {'same': {'x': 1, 'y': 2, 'version': 1}, 'buried': {'isDeleted': true}}}");
                Replica live = replicaOf(
                        "{'elements': {'same': {'y': 2, 'x': 1, 'version': 5, 'versionNonce': 1, 'updated': 2},"
                                + " 'gone': {'isDeleted': true}, 'odd': 'no element'}}")) {
            assertThat(new Restore(old).editOf(live, NOW)).isNull();
        }
    }

    private static JsonNode restore(String oldContent, String liveContent) {
        try (Replica old = replicaOf(oldContent);
                Replica live = replicaOf(liveContent)) {
            live.merge(new Restore(old).editOf(live, NOW));
            return new SharedMap(live.content()).toJson();
        }
    }

    private static Replica replicaOf(String content) {
        Draft edit = new Draft();
        json(content)
                .forEachEntry(
                        (root, entries) -> entries.forEachEntry((key, value) -> edit.set(root, key, Value.of(value))));
        Replica replica = new Replica();
        replica.merge(replica.prepare(edit));
        return replica;
    }

    private static JsonNode json(String text) {
        return JsonMapper.shared().readTree(text.replace('\'', '"'));
    }
}
