package io.elysion.realtime.command.elysion;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.elysion.realtime.command.http.CallRefusedException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

class VotingNoticeTest {
    private static final String VOTING = """
            {'id': 'v', 'name': '', 'votesPerPerson': 3, 'status': 'closed', 'named': true,
             'startedBy': {'id': 'ann', 'name': 'Ann'}, 'startedAt': '2026-10-10T09:30:00.1234567+00:00',
             'closedAt': '2026-10-10T09:31:00Z', 'placed': {'ann': 0},
             'result': [{'elementId': 'box', 'count': 1000000, 'voters': [{'id': 'ann', 'name': 'Ann'}]}]}""";

    @Test
    void knownFieldsPassUnchangedAndOthersDoNot() {
        assertThat(noticeOf(
                        "{'event': 'clear', 'more': 1, 'voting': " + VOTING.replace("{'id'", "{'more': 1, 'id'") + "}"))
                .isEqualTo(json("{'event': 'clear', 'voting': " + VOTING + "}"));
    }

    @Test
    void whatMayBeMissingBecomesNullOrStaysAway() {
        assertThat(noticeOf("{'event': 'clear'}")).isEqualTo(json("{'event': 'clear', 'voting': null}"));

        ObjectNode voting = json(VOTING).remove(List.of("closedAt", "placed", "result"));
        assertThat(noticeOf("{'event': 'start', 'voting': " + voting + "}").get("voting"))
                .isEqualTo(voting.putNull("closedAt"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "{",
                "[]",
                "null",
                "{'event': 'clear'} 1",
                "{'event': 'cheat'}",
                "{'event': 'start', 'voting': null}"
            })
    void aBodyOfAnotherShapeIsRefused(String body) {
        assertThatThrownBy(() -> noticeOf(body)).isInstanceOf(CallRefusedException.class);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'id': 1}",
                "{'votesPerPerson': 1.5}",
                "{'votesPerPerson': '3'}",
                "{'votesPerPerson': 1000001}",
                "{'votesPerPerson': 1e400}",
                "{'status': 'paused'}",
                "{'named': 'true'}",
                "{'startedBy': null}",
                "{'startedAt': 'yesterday'}",
                "{'closedAt': 5}",
                "{'placed': null}",
                "{'placed': []}",
                "{'placed': {'ann': -1}}",
                "{'result': null}",
                "{'result': [{'elementId': 'box', 'count': 1, 'voters': null}]}"
            })
    void aFlawedFieldIsRefusedByName(String flaw) {
        ObjectNode field = json(flaw);
        assertThatThrownBy(() -> noticeWith(field))
                .hasMessageStartingWith(
                        "body.voting." + field.propertyNames().iterator().next());
    }

    @Test
    void textsAndListsHaveALimit() {
        noticeWith(json("{'name': '" + "x".repeat(200) + "'}"));
        String tally = "{'elementId': '', 'count': 0}";
        for (String flaw : List.of(
                "{'name': '" + "x".repeat(201) + "'}",
                "{'placed': {'" + "x".repeat(201) + "': 1}}",
                "{'result': [" + (tally + ",").repeat(10_000) + tally + "]}")) {
            assertThatThrownBy(() -> noticeWith(json(flaw))).hasMessageContaining("at most");
        }
    }

    private static void noticeWith(ObjectNode fields) {
        noticeOf("{'event': 'vote', 'voting': " + json(VOTING).setAll(fields) + "}");
    }

    private static JsonNode noticeOf(String body) {
        return VotingNotice.from(Field.parse(body.replace('\'', '"').getBytes(UTF_8)));
    }

    private static ObjectNode json(String text) {
        return (ObjectNode) JsonMapper.shared().readTree(text.replace('\'', '"'));
    }
}
