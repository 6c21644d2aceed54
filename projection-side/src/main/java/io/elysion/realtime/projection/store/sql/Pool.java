package io.elysion.realtime.projection.store.sql;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.util.DriverDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Connections to the database. Waiting for one has a deadline, and so has the work done on it. */
final class Pool implements AutoCloseable {
    private static final int CONNECTIONS = 8;
    private static final int KEPT_STATEMENTS = 128;

    private final HikariDataSource connections = new HikariDataSource();
    private final Map<Connection, Statements> statements = new ConcurrentHashMap<>();
    private final Dialect dialect;
    private final Duration timeout;

    /** Connects on first use. */
    Pool(DatabaseUrl url, Duration timeout) {
        this.dialect = Dialect.of(url);
        this.timeout = timeout;
        connections.setPoolName("documents");
        connections.setDataSource(driver(url, timeout));
        connections.setMaximumPoolSize(CONNECTIONS);
        connections.setMinimumIdle(1);
        connections.setConnectionTimeout(timeout.toMillis());
        connections.setValidationTimeout(timeout.toMillis() / 2);
    }

    private static DataSource driver(DatabaseUrl url, Duration timeout) {
        Properties properties = new Properties();
        String jdbcUrl = switch (url) {
            case SqliteUrl sqlite -> {
                properties.setProperty("journal_mode", "WAL");
                // With less, a power cut can undo a commit whose log entries are already trimmed.
                properties.setProperty("synchronous", "FULL");
                // Otherwise a deleted document, and every earlier state of it, would stay in the free pages.
                properties.setProperty("secure_delete", "true");
                // The driver would run a query after each INSERT.
                properties.setProperty("jdbc.get_generated_keys", "false");
                properties.setProperty("busy_timeout", Long.toString(timeout.toMillis()));
                yield "jdbc:sqlite:" + sqlite.file();
            }
            case PostgresUrl postgres -> {
                properties.setProperty("tcpKeepAlive", "true");
                properties.setProperty("connectTimeout", Long.toString(timeout.toSeconds()));
                properties.setProperty("cancelSignalTimeout", Long.toString(timeout.toSeconds()));
                properties.setProperty("socketTimeout", Long.toString(3 * timeout.toSeconds()));
                properties.putAll(postgres.driverProperties());
                yield postgres.jdbcUrl();
            }
        };
        return new DriverDataSource(jdbcUrl, null, properties, null, null);
    }

    DataSource dataSource() {
        return connections;
    }

    <T extends @Nullable Object> T run(Work<T> work) throws SQLException {
        try (Connection connection = connections.getConnection()) {
            if (dialect == Dialect.SQLITE) {
                return work.on(connection);
            }
            // No driver timeout ends a write to a server that has stopped reading.
            CompletableFuture<Boolean> inTime = new CompletableFuture<Boolean>()
                    .completeOnTimeout(false, 2 * timeout.toMillis(), TimeUnit.MILLISECONDS);
            var unused = inTime.thenAccept(finished -> {
                if (!finished) {
                    Thread.startVirtualThread(() -> abort(connection));
                }
            });
            try {
                return work.on(connection);
            } finally {
                inTime.complete(true);
            }
        }
    }

    /** PostgreSQL's driver keeps statements by itself. SQLite's does not, and parsing one costs more than running it. */
    Statements statementsOf(Connection pooled) throws SQLException {
        if (dialect != Dialect.SQLITE) {
            return new Statements(pooled, 0);
        }
        Connection connection = pooled.unwrap(Connection.class);
        if (!statements.containsKey(connection)) {
            for (Connection earlier : List.copyOf(statements.keySet())) {
                if (earlier.isClosed()) {
                    statements.remove(earlier);
                }
            }
        }
        return statements.computeIfAbsent(connection, opened -> new Statements(opened, KEPT_STATEMENTS));
    }

    void evict(Connection connection) {
        connections.evictConnection(connection);
    }

    private static void abort(Connection connection) {
        try {
            connection.abort(Runnable::run);
        } catch (SQLException alreadyClosed) {
            // The work ended in the meantime.
        }
    }

    @Override
    public void close() {
        connections.close();
    }

    interface Work<T extends @Nullable Object> {
        T on(Connection connection) throws SQLException;
    }
}
