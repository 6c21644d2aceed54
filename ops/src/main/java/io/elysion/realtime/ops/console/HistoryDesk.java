package io.elysion.realtime.ops.console;

import io.elysion.realtime.ops.inspect.Description;
import io.elysion.realtime.ops.inspect.Detail;
import io.elysion.realtime.ops.inspect.Effect;
import io.elysion.realtime.ops.inspect.Extent;
import io.elysion.realtime.ops.inspect.Operator;
import io.elysion.realtime.ops.inspect.Search;
import io.elysion.realtime.ops.inspect.Timeline;
import java.time.Instant;
import java.util.List;
import java.util.OptionalLong;
import org.eclipse.jetty.http.HttpStatus;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A board's past, in the pieces that the timeline asks for. */
record HistoryDesk(Operator operator) {
    private static final int MAX_ENTRIES = 10_000;
    private static final int MAX_PREVIEWED = 8;

    /**
     * A drag, or a stretch of typing, is one change.
     *
     * @param excerpt the text that a search found, if the summary does not show it
     */
    record Change(
            long firstPosition,
            long position,
            Instant time,
            @Nullable String user,
            String summary,
            @Nullable String excerpt) {}

    record Changes(List<Change> changes, List<String> damage) {}

    record State(long position, Instant time, JsonNode content) {}

    record Preview(int count, List<String> first) {}

    /** @param undoAt the position that brings back what was there before; null if nothing had to change */
    record Restored(@Nullable Long undoAt) {}

    Extent extent(Call call) {
        return operator.timeline(call.board()).extent();
    }

    Changes changes(Call call) {
        long from = positionIn(call, "from");
        long to = call.number("to", from, from + MAX_ENTRIES - 1);
        Search search = new Search(call.text("q"));
        Timeline.Page page = operator.timeline(call.board()).gestures(from, to);
        return new Changes(
                page.rows().stream()
                        .filter(search::matches)
                        .map(row -> new Change(
                                row.firstPosition(),
                                row.position(),
                                row.time(),
                                row.user(),
                                row.summary(Detail.PLAIN),
                                search.excerptOf(row).orElse(null)))
                        .toList(),
                page.damage());
    }

    State state(Call call) {
        Timeline timeline = operator.timeline(call.board());
        long at = positionIn(call, "at");
        JsonNode content = switch (call.text("format")) {
            case "", "json" -> timeline.json(at);
            case "excalidraw" -> timeline.scene(at);
            default -> throw new Refusal(HttpStatus.BAD_REQUEST_400, "format must be json or excalidraw");
        };
        return new State(at, timeline.timeOf(at), content);
    }

    Preview previewRestore(Call call) {
        List<Effect> effects = operator.previewRestore(call.board(), positionIn(call, "at"), call.texts("root"));
        List<String> lines = new Description(effects).lines(Detail.PLAIN);
        return new Preview(lines.size(), lines.stream().limit(MAX_PREVIEWED).toList());
    }

    Restored restore(Call call) {
        OptionalLong before = operator.restore(
                call.board(),
                positionIn(call, "at"),
                call.texts("root"),
                call.operator().user());
        return new Restored(before.isPresent() ? before.getAsLong() : null);
    }

    private static long positionIn(Call call, String name) {
        return call.number(name, 0, 1L << 53);
    }
}
