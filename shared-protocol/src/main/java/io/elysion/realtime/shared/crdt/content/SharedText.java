package io.elysion.realtime.shared.crdt.content;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A Y.Text. Neighbouring characters of equal format share one run. */
public record SharedText(List<Run> runs, Map<String, Content> attributes) implements Content {

    /** One insert of a Quill delta. */
    public sealed interface Run {
        Map<String, Json> format();
    }

    public record Characters(String text, Map<String, Json> format) implements Run {
        public Characters {
            format = Map.copyOf(format);
        }
    }

    /** A {@link Json} embed or a shared type. In a {@link SharedNode} it may be any content. */
    public record Embedded(Content content, Map<String, Json> format) implements Run {
        public Embedded {
            format = Map.copyOf(format);
        }
    }

    public SharedText {
        runs = List.copyOf(runs);
        attributes = SharedMap.sorted(attributes);
    }

    public static SharedText plain(String text) {
        return new SharedText(text.isEmpty() ? List.of() : List.of(new Characters(text, Map.of())), Map.of());
    }

    /** The characters, without formatting and embeds. */
    public String text() {
        return runs.stream()
                .map(run -> run instanceof Characters characters ? characters.text() : "")
                .collect(Collectors.joining());
    }
}
