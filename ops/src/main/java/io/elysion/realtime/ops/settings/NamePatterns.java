package io.elysion.realtime.ops.settings;

import java.util.List;

/** Names of documents. A pattern that ends in {@code *} stands for every name that starts with the rest of it. */
public record NamePatterns(List<String> patterns) {
    static final NamePatterns NONE = new NamePatterns(List.of());

    static NamePatterns parse(String text) {
        List<String> patterns = Variables.commaSeparated(text);
        if (patterns.stream().anyMatch(pattern -> withoutStar(pattern).contains("*"))) {
            throw new IllegalArgumentException("must list names or prefixes such as notes/*, with * only at the end");
        }
        return new NamePatterns(patterns);
    }

    public boolean matches(String name) {
        return patterns.stream()
                .anyMatch(pattern ->
                        pattern.endsWith("*") ? name.startsWith(withoutStar(pattern)) : name.equals(pattern));
    }

    private static String withoutStar(String pattern) {
        return pattern.endsWith("*") ? pattern.substring(0, pattern.length() - 1) : pattern;
    }
}
