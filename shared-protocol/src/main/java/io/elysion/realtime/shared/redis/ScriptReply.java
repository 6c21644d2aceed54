package io.elysion.realtime.shared.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The array that a script returned. */
public record ScriptReply(List<?> values) {

    public int size() {
        return values.size();
    }

    public byte[] bytes(int index) {
        return (byte[]) values.get(index);
    }

    public String text(int index) {
        return new String(bytes(index), UTF_8);
    }

    public long number(int index) {
        return values.get(index) instanceof Long number ? number : Long.parseLong(text(index));
    }

    public ScriptReply array(int index) {
        return new ScriptReply((List<?>) values.get(index));
    }

    /** Reads the array as names and values in turn, the way HGETALL answers. */
    public Map<String, String> fields() {
        Map<String, String> fields = new HashMap<>();
        for (int i = 0; i + 1 < size(); i += 2) {
            fields.put(text(i), text(i + 1));
        }
        return fields;
    }
}
