package io.elysion.realtime.command.codesync;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AccessTokenTest {
    @Test
    void aSocketLastsUntilTheTokenExpiresWithinOneSecondAndFifteenMinutes() {
        assertThat(Stream.of("{\"exp\":1100}", "{\"exp\":900}", "{\"exp\":9000}", "{}", "no json")
                        .map(claims -> tokenWith(claims)
                                .maxSocketAge(Instant.ofEpochSecond(1000))
                                .toSeconds()))
                .containsExactly(100L, 1L, 900L, 900L, 900L);
    }

    @Test
    void aHeaderThatIsTheJsonNullIsLeftForSupabaseToRefuse() {
        assertThat(AccessToken.among(List.of("supabase.jwt.bnVsbA.e30.eA"))).isPresent();
    }

    private static AccessToken tokenWith(String claims) {
        String token = Stream.of("{\"alg\":\"ES256\"}", claims, "signature")
                .map(part -> Base64.getUrlEncoder().withoutPadding().encodeToString(part.getBytes(UTF_8)))
                .collect(Collectors.joining("."));
        return AccessToken.among(List.of("codesync-yjs-v1", "supabase.jwt." + token))
                .orElseThrow();
    }
}
