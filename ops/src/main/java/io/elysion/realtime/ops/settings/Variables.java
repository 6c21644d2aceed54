package io.elysion.realtime.ops.settings;

import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Reads typed values from an environment, and collects the problems so that all are reported at once. A bad value reads
 * as its default until {@link #refuseIfProblems()}. No problem quotes text, which could be a misplaced secret.
 */
final class Variables {

    /** Stands in for a required secret whose problem has been noted. */
    static final Secret NO_SECRET = new Secret("");

    private final Map<String, String> environment;
    private final Map<String, String> defaults = new HashMap<>();
    private final Map<String, String> problems = new LinkedHashMap<>();
    private final Set<String> excused = new HashSet<>();

    Variables(Map<String, String> environment) {
        this.environment = environment;
    }

    static List<String> commaSeparated(String text) {
        return Arrays.stream(text.split(","))
                .map(String::strip)
                .filter(entry -> !entry.isEmpty())
                .toList();
    }

    /** Lets a required variable be missing. */
    Variables excusing(String name) {
        excused.add(name);
        return this;
    }

    boolean isSet(String name) {
        return text(name).isPresent();
    }

    String nameInUse(String name, String alias) {
        return !isSet(name) && isSet(alias) ? alias : name;
    }

    /** The parser refuses with an {@link IllegalArgumentException} whose message continues the variable's name. */
    <T> Optional<T> parsed(String name, Function<String, T> parser) {
        try {
            return text(name).map(Placeholders::refuseIn).map(parser);
        } catch (IllegalArgumentException e) {
            problem(name, String.valueOf(e.getMessage()));
            return Optional.empty();
        }
    }

    <T> T parsed(String name, String standard, Function<String, T> parser) {
        defaults.put(name, standard);
        return parsed(name, parser).orElseGet(() -> parser.apply(standard));
    }

    long number(String name, long standard, long min, long max) {
        return parsed(name, Long.toString(standard), text -> {
            long value = text.matches("[0-9]{1,18}") ? Long.parseLong(text) : -1;
            if (value < min || value > max) {
                throw new IllegalArgumentException("must be a whole number from " + min + " to " + max);
            }
            return value;
        });
    }

    int integer(String name, int standard, int min, int max) {
        return Math.toIntExact(number(name, standard, min, max));
    }

    Duration millis(String name, int standard, int min) {
        return Duration.ofMillis(number(name, standard, min, Integer.MAX_VALUE));
    }

    boolean flag(String name) {
        return parsed(name, "false", text -> switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "1" -> true;
            case "false", "0" -> false;
            default -> throw new IllegalArgumentException("must be true or false");
        });
    }

    <E extends Enum<E>> E choice(String name, E standard) {
        List<E> choices = List.of(standard.getDeclaringClass().getEnumConstants());
        return parsed(
                name,
                label(standard),
                text -> choices.stream()
                        .filter(choice -> choice.name().equalsIgnoreCase(text))
                        .findFirst()
                        .orElseThrow(() -> new IllegalArgumentException("must be one of "
                                + choices.stream().map(Variables::label).collect(Collectors.joining(", ")))));
    }

    void require(String name, String why) {
        if (!isSet(name) && !excused.contains(name)) {
            problem(name, "is not set: " + why);
        }
    }

    void requireAtMost(String name, long value, String limitName, long limit) {
        if (value > limit && !problems.containsKey(limitName)) {
            problem(name, "(" + value + ") must not be more than " + limitName + " (" + limit + ")");
        }
    }

    void problem(String name, String predicate) {
        problems.putIfAbsent(name, name + " " + predicate + ".");
    }

    void refuseIfProblems() {
        if (!problems.isEmpty()) {
            throw new StartRefusedException(String.join("\n", problems.values()));
        }
    }

    /** Every name that was asked for, with its default or the empty string. The reference page is checked against it. */
    Map<String, String> defaults() {
        return Map.copyOf(defaults);
    }

    private Optional<String> text(String name) {
        defaults.putIfAbsent(name, "");
        return Optional.ofNullable(environment.get(name)).map(String::strip).filter(text -> !text.isEmpty());
    }

    private static String label(Enum<?> choice) {
        return choice.name().toLowerCase(Locale.ROOT);
    }
}
