package io.elysion.realtime.command.codesync;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

class PersonTest {
    private static final Person ANN = new Person("ab-c", "Ann");
    private static final String USER = "{\"user\":{\"id\":\"ab-c\",\"name\":\"Ann\",\"color\":\"hsl(339 72% 55%)\"},";

    @Test
    void onlyANameThatIsNullOrAbsentFallsThrough() {
        assertThat(Stream.of(
                                "{'full_name':'Ann Lee','name':'ann'}",
                                "{'full_name':null,'name':'ann'}",
                                "{'full_name':'','name':'ann'}",
                                "{'name':7}",
                                "{}",
                                "null")
                        .map(PersonTest::nameWith))
                .containsExactly("Ann Lee", "ann", "", "7", "Collaborator", "Collaborator");
    }

    @Test
    void aLongNameIsCutBetweenCharacters() {
        assertThat(nameWith("{'name':'" + "x".repeat(90) + "'}")).isEqualTo("x".repeat(80));
        assertThat(nameWith("{'name':'" + "x".repeat(79) + "🦊'}")).isEqualTo("x".repeat(79));
    }

    @Test
    void onlyTheActiveFileAndTheSelectionAreKept() {
        String kept =
                "\"activeFileId\":\"0000000A-0000-4000-8000-000000000001\",\"selection\":{\"head\":4503599627370497}}";

        assertThat(ANN.present("{\"user\":{\"id\":\"bob\"},\"admin\":true," + kept))
                .isEqualTo(USER + kept);
    }

    @Test
    void whatIsMissingOrUnfitBecomesNull() {
        assertThat(Stream.of(
                                "{}",
                                "7",
                                "[]",
                                "{\"activeFileId\":\"../x\",\"selection\":\"" + "x".repeat(16_383) + "\"}")
                        .map(ANN::present))
                .containsOnly(USER + "\"activeFileId\":null,\"selection\":null}");
    }

    private static String nameWith(String metadata) {
        return Person.of(JsonMapper.shared()
                        .readTree("{\"id\":\"u\",\"user_metadata\":" + metadata.replace('\'', '"') + "}"))
                .name();
    }
}
