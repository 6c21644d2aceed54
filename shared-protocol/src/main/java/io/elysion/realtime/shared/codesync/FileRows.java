package io.elysion.realtime.shared.codesync;

import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;

/** The files of rooms in {@code code_sessions}. */
public record FileRows(Supabase supabase) {
    private static final String TABLE = "code_sessions";
    private static final int IDS_PER_PAGE = 1000;

    /** Files of the largest size still fit into one answer. */
    private static final int FILES_PER_PAGE = 50;

    public record Row(String id, String code) {}

    public Set<String> ids(String room) {
        Set<String> ids = new HashSet<>();
        supabase.forEachRow(
                TABLE,
                "id",
                filesOf(room),
                IDS_PER_PAGE,
                row -> ids.add(row.required("id").stringValue()));
        return ids;
    }

    public void forEach(String room, Consumer<Row> action) {
        supabase.forEachRow(TABLE, "id,code", filesOf(room), FILES_PER_PAGE, row -> action.accept(read(row)));
    }

    public Optional<Row> find(String room, String file) {
        return supabase.row(TABLE, "id,code", Map.of("id", file, "room_id", room, "type", "file"))
                .map(FileRows::read);
    }

    private static Map<String, String> filesOf(String room) {
        return Map.of("room_id", room, "type", "file");
    }

    private static Row read(JsonNode row) {
        return new Row(row.required("id").stringValue(), row.required("code").stringValue());
    }
}
