package io.elysion.realtime.shared.crdt;

import io.elysion.realtime.shared.crdt.content.Binary;
import io.elysion.realtime.shared.crdt.content.Content;
import io.elysion.realtime.shared.crdt.content.Json;
import io.elysion.realtime.shared.crdt.content.SharedArray;
import io.elysion.realtime.shared.crdt.content.SharedMap;
import io.elysion.realtime.shared.crdt.content.SharedNode;
import io.elysion.realtime.shared.crdt.content.SharedText;
import io.elysion.realtime.shared.crdt.content.Subdocument;
import io.elysion.realtime.shared.crdt.content.Value;
import io.elysion.realtime.shared.crdt.content.XmlElement;
import io.elysion.realtime.shared.crdt.content.XmlFragment;
import io.elysion.realtime.shared.crdt.content.XmlHook;
import io.elysion.realtime.shared.crdt.content.XmlText;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Content in the shape that {@code content} in {@code views.js} gives to what Yjs's own readers show. */
final class ContentView {

    private ContentView() {}

    static JsonNode of(Map<String, Content> roots) {
        return JsonMapper.shared().valueToTree(view(roots));
    }

    private static Object view(Content content) {
        return switch (content) {
            case SharedNode node -> throw new AssertionError("Yjs 13 has no type for " + node);
            case SharedMap map -> Map.of("map", view(map.entries()));
            case SharedArray array -> Map.of("array", view(array.items()));
            case SharedText text ->
                Map.of(
                        "runs",
                        text.runs().stream().map(ContentView::view).toList(),
                        "attributes",
                        view(text.attributes()));
            case XmlElement element ->
                Map.of(
                        "element",
                        element.name(),
                        "attributes",
                        view(element.attributes()),
                        "children",
                        view(element.children()));
            case XmlFragment fragment -> Map.of("children", view(fragment.children()));
            case XmlText text -> Map.of("xmlText", view(text.text()));
            case XmlHook hook ->
                Map.of("hook", hook.name(), "map", view(hook.map().entries()));
            case Subdocument reference -> Map.of("guid", reference.guid(), "options", view(reference.options()));
            case Binary binary -> Map.of("binary", HexFormat.of().formatHex(binary.bytes()));
            case Value value -> HexFormat.of().formatHex(value.encoded());
            case Json json -> json.source();
        };
    }

    private static Object view(SharedText.Run run) {
        return switch (run) {
            case SharedText.Characters characters -> Map.of("text", characters.text(), "format", view(run.format()));
            case SharedText.Embedded embedded ->
                Map.of("embed", view(embedded.content()), "format", view(run.format()));
        };
    }

    private static Object view(Map<String, ? extends Content> entries) {
        return entries.entrySet().stream()
                .collect(Collectors.toMap(Map.Entry::getKey, entry -> view(entry.getValue())));
    }

    private static Object view(List<Content> items) {
        return items.stream().map(ContentView::view).toList();
    }
}
