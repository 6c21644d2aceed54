package io.elysion.realtime.ops.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DotEnvTest {

    @TempDir
    Path folder;

    @Test
    void readsTheFormsThatEditorsAndShellsWrite() throws IOException {
        String text = String.join(
                "\r\n",
                "\uFEFFFIRST=1",
                "",
                "  # a comment",
                "export SPACED = two words  # why",
                "DOUBLE=\"a # b\" # c",
                "SINGLE='$a=\\n'",
                "EMPTY=",
                "LINES=\"a",
                "b\"",
                "URL=redis://:p%40ss@host?x=1");

        assertThat(read(text, Map.of()))
                .isEqualTo(Map.of(
                        "FIRST",
                        "1",
                        "SPACED",
                        "two words",
                        "DOUBLE",
                        "a # b",
                        "SINGLE",
                        "$a=\\n",
                        "EMPTY",
                        "",
                        "LINES",
                        "a\nb",
                        "URL",
                        "redis://:p%40ss@host?x=1"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
                    A=abc#def                     | abc#def
                    A=#abc##                      | #abc##
                    A=a#b # it's "why"#           | a#b
                    export A = a#b                | a#b
                    A= # nothing                  | ~~
                    A="a#b"#why                   | a#b
                    A='it's#1'                    | it's#1
                    A='a#b                        | 'a#b
                    A='a #b'                      | a #b
                    A=redis-sentinel://a:1#boards | redis-sentinel://a:1#boards
                    """)
    void aHashStartsACommentOnlyAfterASpaceOrAClosingQuote(String line, String value) throws IOException {
        assertThat(read(line, Map.of())).isEqualTo(Map.of("A", value));
    }

    @Test
    void theEnvironmentWins() throws IOException {
        assertThat(read("PORT=1\nROLE=all", Map.of("PORT", "2"))).isEqualTo(Map.of("PORT", "2", "ROLE", "all"));
    }

    @Test
    void aFolderOfThatNameIsIgnored() {
        assertThat(DotEnv.fill(Map.of("PORT", "2"), folder)).isEqualTo(Map.of("PORT", "2"));
    }

    @Test
    void aBrokenLineIsNumberedButNotQuoted() {
        assertThatThrownBy(() -> read("PORT=1\n\nWS_TOKEN_SECRET hunter2\n", Map.of()))
                .hasMessage(".env, line 3: expected NAME=value, with every quote closed.");
    }

    @Test
    void anUnclosedQuoteDoesNotSwallowTheRestInSilence() {
        assertThatThrownBy(() -> read("A=\"open\nHOST=127.0.0.1\n", Map.of()))
                .isInstanceOf(StartRefusedException.class);
    }

    private Map<String, String> read(String text, Map<String, String> environment) throws IOException {
        return DotEnv.fill(environment, Files.writeString(folder.resolve(".env"), text));
    }
}
