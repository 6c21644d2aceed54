package io.elysion.realtime.simulation;

import java.nio.charset.StandardCharsets;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Each simulated edit sets a key of its own, such as {@code <edit 17>}. The judge finds edits by that text, without the engine. */
final class Markers {
    private static final Pattern MARKER = Pattern.compile("<edit (\\d+)>");

    private Markers() {}

    static String keyOf(int edit) {
        return "<edit " + edit + ">";
    }

    static SortedSet<Integer> in(byte[] bytes) {
        return MARKER.matcher(new String(bytes, StandardCharsets.ISO_8859_1))
                .results()
                .map(match -> Integer.valueOf(match.group(1)))
                .collect(Collectors.toCollection(TreeSet::new));
    }
}
