package io.elysion.realtime.projection.store.sql;

import io.elysion.realtime.projection.store.DocumentStore;
import io.elysion.realtime.projection.store.Save;
import io.elysion.realtime.projection.store.SaveResult;
import io.elysion.realtime.projection.store.StoredDocument;
import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.limit.SizeCheck;
import io.elysion.realtime.shared.port.StoreException;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.nio.file.FileSystemException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import org.flywaydb.core.api.FlywayException;
import org.jspecify.annotations.Nullable;

/** One row per board, in a database that any number of nodes share. */
public final class SqlDocumentStore implements DocumentStore, AutoCloseable {
    private final Pool pool;
    private final String identity;

    private SqlDocumentStore(Pool pool, String identity) {
        this.pool = pool;
        this.identity = identity;
    }

    /**
     * Connects, and creates or migrates the tables.
     *
     * @throws StoreException with one line for the operator
     */
    public static SqlDocumentStore open(DatabaseUrl url) {
        return open(url, Duration.ofSeconds(10));
    }

    static SqlDocumentStore open(DatabaseUrl url, Duration timeout) {
        Pool pool = new Pool(url, timeout);
        try {
            Migrations.apply(url, pool.dataSource());
            return new SqlDocumentStore(pool, pool.run(SqlDocumentStore::identityOf));
        } catch (IOException | SQLException | FlywayException e) {
            pool.close();
            throw new StoreException("Cannot open the database " + url + ": " + reason(e), e);
        }
    }

    static String identityOf(DocumentTable table) throws SQLException {
        return "SQL database " + table.storeId();
    }

    @Override
    public Optional<StoredDocument> load(BoardId board, @Nullable String requestId, SizeCheck size) {
        size.admit(run(table -> table.sizeOf(board)));
        return run(table -> table.select(board));
    }

    @Override
    public SaveResult save(BoardId board, Save save) {
        return run(table -> {
            boolean written = save.baseVersion() == StoredDocument.NO_VERSION
                    ? table.insert(board, save.state())
                    : table.update(board, save.state(), save.baseVersion());
            return written
                    ? new SaveResult.Saved(save.baseVersion() + 1)
                    : new SaveResult.Conflict(table.select(board).orElse(null));
        });
    }

    @Override
    public String identity() {
        return identity;
    }

    @Override
    public void close() {
        pool.close();
    }

    private <T> T run(Pool.Work<T> work) {
        try {
            return pool.run(work);
        } catch (SQLException e) {
            throw new StoreException("Database failed: " + reason(e), e);
        }
    }

    /** The driver's own words, which Flyway and the pool wrap in theirs. */
    static String reason(Exception failure) {
        // A file system's message is often only the path.
        String reason = failure instanceof FileSystemException ? failure.toString() : failure.getMessage();
        for (Throwable cause = failure.getCause(); cause != null; cause = cause.getCause()) {
            if (cause instanceof SQLException) {
                reason = cause.getMessage();
            } else if (cause instanceof SocketTimeoutException || cause instanceof UnknownHostException) {
                reason += " (" + cause + ")";
            }
        }
        return String.valueOf(reason).strip().replaceAll("\\s+", " ");
    }
}
