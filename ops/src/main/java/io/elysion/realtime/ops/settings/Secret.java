package io.elysion.realtime.ops.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

/** A value that stays out of logs and messages, also when a record that holds it is printed. */
public record Secret(String value) {

    public byte[] bytes() {
        return value.getBytes(UTF_8);
    }

    @Override
    public String toString() {
        return "[hidden]";
    }
}
