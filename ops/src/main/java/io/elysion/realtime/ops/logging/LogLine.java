package io.elysion.realtime.ops.logging;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.IThrowableProxy;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import io.elysion.realtime.ops.settings.LogSettings.Level;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.slf4j.event.KeyValuePair;

/**
 * One event, ready for any format.
 *
 * @param fields each value is a string, a number, a boolean or a map of these
 */
record LogLine(
        Instant time,
        Level level,
        String logger,
        String message,
        Map<String, Object> fields,
        Optional<Failure> failure) {

    static final String SERVICE = "elysion-realtime";

    record Failure(String type, String message, String stack) {

        static Failure of(IThrowableProxy thrown) {
            return new Failure(
                    thrown.getClassName(),
                    Redaction.apply(Objects.toString(thrown.getMessage(), "")),
                    Redaction.apply(ThrowableProxyUtil.asString(thrown).stripTrailing()));
        }
    }

    static LogLine of(ILoggingEvent event) {
        Map<String, Object> fields = plainValues(event.getMDCPropertyMap());
        for (KeyValuePair pair : Objects.requireNonNullElse(event.getKeyValuePairs(), List.<KeyValuePair>of())) {
            if (pair.value != null) {
                fields.put(pair.key, plain(pair.value));
            }
        }
        boolean fatal = event.getMarkerList() != null && event.getMarkerList().contains(Logging.FATAL);
        return new LogLine(
                event.getInstant(),
                fatal ? Level.FATAL : Level.valueOf(event.getLevel().toString()),
                event.getLoggerName(),
                Redaction.apply(String.valueOf(event.getFormattedMessage())),
                fields,
                Optional.ofNullable(event.getThrowableProxy()).map(Failure::of));
    }

    String levelName() {
        return level.name().toLowerCase(Locale.ROOT);
    }

    /** The fields, then {@code context} and {@code err}. */
    Map<String, Object> details() {
        Map<String, Object> details = new LinkedHashMap<>(fields);
        details.put("context", logger.substring(logger.lastIndexOf('.') + 1));
        failure.ifPresent(
                err -> details.put("err", Map.of("type", err.type(), "message", err.message(), "stack", err.stack())));
        return details;
    }

    /** Visits nested values under names such as {@code http.status}. */
    static void flatten(String prefix, Map<?, ?> values, BiConsumer<String, Object> policy) {
        values.forEach((name, value) -> {
            if (value instanceof Map<?, ?> nested) {
                flatten(prefix + name + ".", nested, policy);
            } else {
                policy.accept(prefix + name, value);
            }
        });
    }

    private static Map<String, Object> plainValues(Map<?, ?> values) {
        Map<String, Object> plain = new LinkedHashMap<>();
        values.forEach((name, value) -> {
            if (value != null) {
                plain.put(String.valueOf(name), plain(value));
            }
        });
        return plain;
    }

    /** Other objects are written as their text, so that a type such as {@code Secret} decides what it shows. */
    private static Object plain(Object value) {
        return switch (value) {
            case Number number -> number;
            case Boolean flag -> flag;
            case Map<?, ?> map -> plainValues(map);
            default -> value.toString();
        };
    }
}
