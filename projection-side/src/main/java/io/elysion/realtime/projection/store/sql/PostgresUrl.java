package io.elysion.realtime.projection.store.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A database on a PostgreSQL server.
 *
 * @param hosts one or more of {@code host[:port]}, joined by commas
 * @param properties for the JDBC driver, the credentials among them
 */
record PostgresUrl(String hosts, String database, Map<String, String> properties) implements DatabaseUrl {
    /** An {@code @} after the host means that a password holds a raw delimiter, and would be shown as something else. */
    private static final Pattern SHAPE = Pattern.compile("//(?:(?<user>[^:/?#]*)(?::(?<password>[^/?#]*))?@)?"
            + "(?<hosts>[^/?#@]*)(?:/(?<database>[^/?#@]*))?(?:\\?(?<query>[^#@]*))?");

    private static final Pattern HOST =
            Pattern.compile("(?:[\\w.-]+|\\[[\\p{XDigit}:.]+])(?::(?<port>[1-9]\\d{0,4}))?");

    static PostgresUrl afterScheme(String text) {
        Matcher url = SHAPE.matcher(text);
        if (!url.matches()) {
            throw new IllegalArgumentException("must look like postgres://user:password@host:port/database,"
                    + " with any / ? # @ in a password or an option percent-encoded");
        }
        String hosts = url.group("hosts");
        if (!Arrays.stream(hosts.split(",", -1)).allMatch(PostgresUrl::isHost)) {
            throw new IllegalArgumentException("needs a host, and a port from 1 to 65535 if it has one");
        }
        String database = decode(Objects.requireNonNullElse(url.group("database"), ""));
        if (database.isEmpty()) {
            throw new IllegalArgumentException("must name a database, as in postgres://user:password@host/database");
        }
        Map<String, String> properties = options(Objects.requireNonNullElse(url.group("query"), ""));
        for (String credential : List.of("user", "password")) {
            String value = url.group(credential);
            if (value != null && !value.isEmpty()) {
                properties.putIfAbsent(credential, decode(value));
            }
        }
        return new PostgresUrl(hosts, database, Map.copyOf(properties));
    }

    private static boolean isHost(String text) {
        Matcher host = HOST.matcher(text);
        return host.matches() && (host.group("port") == null || Integer.parseInt(host.group("port")) <= 65535);
    }

    private static Map<String, String> options(String query) {
        Map<String, String> options = new LinkedHashMap<>();
        for (String option : query.isEmpty() ? new String[0] : query.split("&", -1)) {
            String[] pair = option.split("=", 2);
            if (pair.length < 2) {
                throw new IllegalArgumentException("has an option that is not name=value");
            }
            options.put(pair[0], decode(pair[1]));
        }
        return PostgresOptions.forDriver(options);
    }

    @SuppressWarnings("UnusedException") // The cause would quote a part of the password.
    private static String decode(String text) {
        try {
            return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("has a % without two hex digits after it; write % itself as %25");
        }
    }

    /** The URL's own properties, over those that every connection needs. */
    Properties driverProperties() {
        Properties all = new Properties();
        all.setProperty("ApplicationName", "elysion-realtime");
        // A pooler may give each transaction another server connection, where a named statement is missing or taken.
        all.setProperty("prepareThreshold", "0");
        // Error details can quote a row, and with it a document.
        all.setProperty("logServerErrorDetail", "false");
        all.putAll(properties);
        return all;
    }

    String jdbcUrl() {
        return "jdbc:" + this;
    }

    @Override
    public String toString() {
        return "postgresql://" + hosts + "/"
                + URLEncoder.encode(database, UTF_8).replace("+", "%20");
    }
}
