package io.elysion.realtime.projection.store.sql;

import io.elysion.realtime.projection.store.BoardKeys;
import io.elysion.realtime.projection.store.StoredDocument;
import io.elysion.realtime.shared.board.BoardId;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;

/** The store's statements, which SQLite and PostgreSQL read alike. Each write is an atomic compare-and-set. */
final class DocumentTable {
    private final Connection connection;
    private final Duration timeout;

    DocumentTable(Connection connection, Duration timeout) {
        this.connection = connection;
        this.timeout = timeout;
    }

    Optional<StoredDocument> select(BoardId board) throws SQLException {
        try (PreparedStatement select = prepare("SELECT state, version FROM elysion_documents WHERE id = ?")) {
            select.setString(1, BoardKeys.digest(board));
            try (ResultSet row = select.executeQuery()) {
                return row.next() ? Optional.of(new StoredDocument(row.getBytes(1), row.getLong(2))) : Optional.empty();
            }
        }
    }

    /** Neither database reads the state for this. Zero if the board has no document. */
    long sizeOf(BoardId board) throws SQLException {
        try (PreparedStatement select = prepare("SELECT length(state) FROM elysion_documents WHERE id = ?")) {
            select.setString(1, BoardKeys.digest(board));
            try (ResultSet row = select.executeQuery()) {
                return row.next() ? row.getLong(1) : 0;
            }
        }
    }

    /** Writes version 1, unless the board has a document. */
    boolean insert(BoardId board, byte[] state) throws SQLException {
        try (PreparedStatement insert = prepare("""
                INSERT INTO elysion_documents (id, board, version, state, saved_at)
                VALUES (?, ?, 1, ?, CURRENT_TIMESTAMP) ON CONFLICT (id) DO NOTHING
                """)) {
            insert.setString(1, BoardKeys.digest(board));
            insert.setString(2, BoardKeys.readable(board));
            insert.setBytes(3, state);
            return insert.executeUpdate() == 1;
        }
    }

    /** Writes the next version, if the stored one is {@code baseVersion}. */
    boolean update(BoardId board, byte[] state, long baseVersion) throws SQLException {
        try (PreparedStatement update = prepare("""
                UPDATE elysion_documents SET state = ?, version = version + 1, saved_at = CURRENT_TIMESTAMP
                WHERE id = ? AND version = ?
                """)) {
            update.setBytes(1, state);
            update.setString(2, BoardKeys.digest(board));
            update.setLong(3, baseVersion);
            return update.executeUpdate() == 1;
        }
    }

    /** The random id that the first migration gave this database. */
    String storeId() throws SQLException {
        try (PreparedStatement select = prepare("SELECT id FROM elysion_store");
                ResultSet row = select.executeQuery()) {
            if (!row.next()) {
                throw new SQLException("the table elysion_store has lost its row");
            }
            return row.getString(1);
        }
    }

    private PreparedStatement prepare(String sql) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        statement.setQueryTimeout(Math.toIntExact(timeout.toSeconds()));
        return statement;
    }
}
