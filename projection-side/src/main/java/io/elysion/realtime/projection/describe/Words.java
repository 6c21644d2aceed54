package io.elysion.realtime.projection.describe;

import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Short phrases. Users' text is cut here, and escaped by whoever shows it. */
public final class Words {
    private static final int MAX_LENGTH = 40;
    private static final int CONTEXT_LENGTH = 15;
    private static final Pattern SPACE = Pattern.compile("\\s+", Pattern.UNICODE_CHARACTER_CLASS);

    private Words() {}

    public static String count(long number, String noun) {
        String plural = noun.endsWith("y") ? noun.substring(0, noun.length() - 1) + "ies" : noun + "s";
        return String.format(Locale.ROOT, "%,d %s", number, number == 1 ? noun : plural);
    }

    static String place(String root, @Nullable String key) {
        return root + (key == null ? "" : "." + key);
    }

    public static String quote(String text) {
        return '"' + cut(text) + '"';
    }

    public static String value(JsonNode value) {
        if (value.isMissingNode()) {
            return "nothing";
        }
        return value.isString() ? quote(value.asString()) : cut(value.toString());
    }

    static String change(JsonNode before, JsonNode after) {
        return value(before) + " → " + value(after);
    }

    /** Quotes both texts where they begin to differ. */
    public static String rewording(String before, String after) {
        String old = oneLine(before);
        String now = oneLine(after);
        int first = Arrays.mismatch(old.toCharArray(), now.toCharArray());
        if (first < 0) {
            return quote(now) + " in its spacing";
        }
        if (Math.max(old.length(), now.length()) <= MAX_LENGTH) {
            return "from " + quote(old) + " to " + quote(now);
        }
        return "from \"" + around(old, first) + "\" to \"" + around(now, first) + '"';
    }

    /** A short part of a text that begins a word or two before the index. */
    public static String around(String text, int index) {
        int from = Math.min(index, text.length()) - CONTEXT_LENGTH;
        if (from <= 0) {
            return cut(text);
        }
        int space = text.indexOf(' ', from - 1, from + CONTEXT_LENGTH);
        return "…" + cut(text.substring(space < 0 ? start(text, from).length() : space + 1));
    }

    public static String oneLine(String text) {
        return SPACE.matcher(text).replaceAll(" ").strip();
    }

    public static String cut(String text) {
        return text.length() <= MAX_LENGTH ? text : start(text, MAX_LENGTH) + "…";
    }

    /** Never splits a surrogate pair. */
    static String start(String text, int length) {
        return text.length() <= length
                ? text
                : text.substring(0, Character.isHighSurrogate(text.charAt(length - 1)) ? length - 1 : length);
    }
}
