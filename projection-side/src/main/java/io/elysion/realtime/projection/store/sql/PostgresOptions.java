package io.elysion.realtime.projection.store.sql;

import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;

/** Translates a URL's options, which hosts write for psql, Prisma or Node.js, into those of the JDBC driver. */
final class PostgresOptions {
    private static final List<String> SSL_MODES =
            List.of("disable", "allow", "prefer", "require", "verify-ca", "verify-full");

    private static final Map<String, String> DRIVER_NAMES = Map.of(
            "application_name", "ApplicationName",
            "channel_binding", "channelBinding",
            "connect_timeout", "connectTimeout",
            "gssencmode", "gssEncMode",
            "schema", "currentSchema",
            "sslnegotiation", "sslNegotiation");

    /** These tune another client's pool, or tell a host where the URL was copied from. */
    private static final Set<String> IGNORED = Set.of(
            "connection_limit",
            "pgbouncer",
            "pool_timeout",
            "statement_cache_size",
            "supa",
            "uselibpqcompat",
            "workaround");

    private PostgresOptions() {}

    /** @param given in the URL's order */
    static Map<String, String> forDriver(Map<String, String> given) {
        Map<String, String> options = new HashMap<>();
        given.forEach((option, value) -> {
            // Prisma's URLs name the default schema, and PgBouncer refuses a connection that names any.
            if (IGNORED.contains(option) || (option.equals("schema") && value.equals("public"))) {
                return;
            }
            String name = DRIVER_NAMES.getOrDefault(option, option);
            // The driver ignores what it does not know, so a misspelt sslmode would quietly do without TLS.
            if (!driverKnows(name)) {
                // After a password, the name may be the rest of that password.
                throw new IllegalArgumentException("has an option that PostgreSQL's JDBC driver does not know"
                        + (options.containsKey("password") ? "" : ": " + name));
            }
            options.put(name, value);
        });
        // The Node.js driver's name for TLS without a check of the certificate.
        options.replace("sslmode", "no-verify", "require");
        if (!SSL_MODES.contains(options.getOrDefault("sslmode", "prefer"))) {
            throw new IllegalArgumentException("has an sslmode that is none of " + String.join(", ", SSL_MODES));
        }
        if (options.remove("sslrootcert", "system")) {
            trustPublicAuthorities(options);
        }
        return options;
    }

    /** Anyone can get a certificate from those, so it proves nothing unless the host's name is checked too. */
    private static void trustPublicAuthorities(Map<String, String> options) {
        if ("disable".equals(options.put("sslmode", "verify-full"))) {
            throw new IllegalArgumentException("has sslrootcert=system, which needs TLS, and sslmode=disable");
        }
        options.put("sslfactory", "org.postgresql.ssl.DefaultJavaSSLFactory");
    }

    private static boolean driverKnows(String option) {
        String anyUrl = "jdbc:postgresql:any";
        try {
            return Arrays.stream(DriverManager.getDriver(anyUrl).getPropertyInfo(anyUrl, new Properties()))
                    .anyMatch(property -> property.name.equals(option));
        } catch (SQLException e) {
            throw new IllegalStateException("PostgreSQL's JDBC driver is missing", e);
        }
    }
}
