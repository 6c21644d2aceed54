package io.elysion.realtime.projection.store.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DatabaseUrlTest {

    @ParameterizedTest
    @CsvSource({
        "sqlite:data/a.db, data/a.db",
        "sqlite:./a.db, a.db",
        "sqlite://data/a.db, data/a.db",
        "sqlite:///./a.db, a.db",
        "sqlite:/srv/a.db, /srv/a.db",
        "sqlite:///srv/a.db, /srv/a.db",
        "sqlite:////srv/a.db, /srv/a.db",
        "jdbc:sqlite:/srv/a.db, /srv/a.db",
        "' SQLite3:my 100% boards.db ', my 100% boards.db"
    })
    void readsASqlitePathInTheUsualSpellings(String text, String path) {
        assertThat(DatabaseUrl.parse(text))
                .isEqualTo(new SqliteUrl(Path.of(path).toAbsolutePath()));
    }

    @Test
    void aTildeIsTheHomeFolder() {
        assertThat(DatabaseUrl.parse("sqlite:~/a.db"))
                .hasToString("sqlite:" + System.getProperty("user.home") + "/a.db");
    }

    @Test
    void decodesCredentialsAndOptionsAndShowsNeither() {
        DatabaseUrl url = DatabaseUrl.parse(
                "postgres://a%40b:p%2Fa+s:s@my_db:6543/my%20boards?sslmode=require&connect_timeout=3");

        assertThat(url)
                .isEqualTo(new PostgresUrl(
                        "my_db:6543",
                        "my boards",
                        Map.of("user", "a@b", "password", "p/a+s:s", "sslmode", "require", "connectTimeout", "3")))
                .hasToString("postgresql://my_db:6543/my%20boards");
    }

    @ParameterizedTest
    @CsvSource({
        "pgbouncer=true&connection_limit=1&pool_timeout=0&sslmode=require, sslmode=require",
        "sslmode=require&supa=base-pooler.x&workaround=supabase-pooler.vercel, sslmode=require",
        "sslmode=no-verify&schema=public, sslmode=require",
        "schema=boards&sslnegotiation=direct, currentSchema=boards&sslNegotiation=direct",
        "gssencmode=disable&channel_binding=require, gssEncMode=disable&channelBinding=require",
        "sslmode=require&sslrootcert=system, sslmode=verify-full&sslrootcert=system"
    })
    void takesTheOptionsThatHostsWriteForOtherClients(String given, String meant) {
        assertThat(DatabaseUrl.parse("postgres://db/boards?" + given))
                .isEqualTo(DatabaseUrl.parse("postgres://db/boards?" + meant));
    }

    @Test
    void takesSeveralHostsAndCredentialsAmongTheOptions() {
        assertThat(DatabaseUrl.parse("jdbc:postgresql://[::1]:5433,standby/boards?user=me&password=hunter2"))
                .isEqualTo(
                        new PostgresUrl("[::1]:5433,standby", "boards", Map.of("user", "me", "password", "hunter2")));
    }

    @ParameterizedTest
    @CsvSource({
        "'', must look like",
        "hunter2, must look like",
        "mysql://me:hunter2@db/boards, must look like",
        "postgres://me:12/hunter2@db/boards, percent-encoded",
        "postgres://me:a@b/hunter2@db/boards, percent-encoded",
        "postgres://me:a#hunter2@db/boards, percent-encoded",
        "postgres://me:%hunter2@db/boards, %25",
        "postgres://me:hunter2/boards, needs a host",
        "postgres://me:hunter2@/boards, needs a host",
        "postgres://me:hunter2@db:70000/boards, 65535",
        "postgres://me:hunter2@db, must name a database",
        "postgres://me:hunter2@db/boards?sslmod=require, does not know: sslmod",
        "postgres://me:hunter2@db/boards?sslmode=yes, verify-full",
        "postgres://me:hunter2@db/boards?sslmode=disable&sslrootcert=system, needs TLS",
        "postgres://db/boards?password=a&hunter2, name=value",
        "postgres://db/boards?password=a&hunter2=b, does not know",
        "sqlite:, must name a file",
        "sqlite:data/, must name a file",
        "sqlite::memory:, in memory",
        "sqlite:a.db?password=hunter2, only a path"
    })
    void saysWhatIsWrongWithoutShowingThePassword(String text, String explanation) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> DatabaseUrl.parse(text))
                .withMessageContaining(explanation)
                .withMessageNotContaining("hunter2")
                .withNoCause();
    }
}
