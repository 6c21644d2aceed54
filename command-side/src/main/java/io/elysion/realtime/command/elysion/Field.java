package io.elysion.realtime.command.elysion;

import io.elysion.realtime.command.http.CallRefusedException;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A value in the JSON body of a backend's call. Each reader throws {@link CallRefusedException} for another shape. */
record Field(JsonNode json, String path) {
    private static final Pattern UUID_SHAPE = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
    private static final int MAX_TEXT_LENGTH = 200;
    private static final int MAX_TIME_LENGTH = 64;
    private static final int MAX_NUMBER = 1_000_000;
    private static final int MAX_ENTRIES = 10_000;

    static Field parse(byte[] body) {
        try {
            return new Field(JsonMapper.shared().readTree(body), "body");
        } catch (JacksonException e) {
            throw new CallRefusedException(400, "body must be JSON");
        }
    }

    static boolean isUuid(String text) {
        return UUID_SHAPE.matcher(text).matches();
    }

    Field get(String name) {
        require(json.isObject(), "an object");
        return new Field(json.path(name), path + "." + name);
    }

    boolean isAbsent() {
        return json.isMissingNode();
    }

    boolean isAbsentOrNull() {
        return isAbsent() || json.isNull();
    }

    String text() {
        require(
                json.isString() && json.stringValue().length() <= MAX_TEXT_LENGTH,
                "a string of at most 200 characters");
        return json.stringValue();
    }

    String nonEmptyText() {
        require(!text().isEmpty(), "not empty");
        return text();
    }

    String uuid() {
        require(json.isString() && isUuid(json.stringValue()), "a UUID");
        return json.stringValue();
    }

    String oneOf(String... choices) {
        require(
                json.isString() && List.of(choices).contains(json.stringValue()),
                "one of " + String.join(", ", choices));
        return json.stringValue();
    }

    /** As it was written, since parsing would lose digits. */
    String time() {
        require(
                json.isString() && json.stringValue().length() <= MAX_TIME_LENGTH && isTime(json.stringValue()),
                "an ISO 8601 time");
        return json.stringValue();
    }

    private static boolean isTime(String text) {
        try {
            (text.contains("T") ? DateTimeFormatter.ISO_DATE_TIME : DateTimeFormatter.ISO_DATE).parse(text);
            return true;
        } catch (DateTimeParseException e) {
            return false;
        }
    }

    int count() {
        require(
                json.isNumber() && json.canConvertToInt() && json.intValue() >= 0 && json.intValue() <= MAX_NUMBER,
                "an integer from 0 to 1000000");
        return json.intValue();
    }

    boolean flag() {
        require(json.isBoolean(), "true or false");
        return json.booleanValue();
    }

    List<Field> items() {
        require(json.isArray() && json.size() <= MAX_ENTRIES, "an array of at most 10000 items");
        return json.valueStream().map(item -> new Field(item, path + "[]")).toList();
    }

    /** For an object whose keys are the caller's own text, which no message repeats. */
    void forEachEntry(BiConsumer<String, Field> action) {
        require(json.isObject() && json.size() <= MAX_ENTRIES, "an object of at most 10000 entries");
        json.forEachEntry((key, value) -> {
            require(key.length() <= MAX_TEXT_LENGTH, "an object with keys of at most 200 characters");
            action.accept(key, new Field(value, path + ".*"));
        });
    }

    private void require(boolean condition, String shape) {
        if (!condition) {
            throw new CallRefusedException(400, path + " must be " + shape);
        }
    }
}
