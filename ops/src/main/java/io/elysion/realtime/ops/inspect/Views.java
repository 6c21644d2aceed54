package io.elysion.realtime.ops.inspect;

import io.elysion.realtime.shared.crdt.Replica;
import io.elysion.realtime.shared.crdt.content.Content;
import io.elysion.realtime.shared.elysion.Element;
import java.util.Comparator;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** A board in the formats that people open. */
final class Views {
    private Views() {}

    static ObjectNode json(Replica board) {
        ObjectNode roots = JsonNodeFactory.instance.objectNode();
        board.content().forEach((name, content) -> roots.set(name, content.toJson()));
        return roots;
    }

    /** Elements are in the order of their fractional index, back to front. Images are not part of a board's document. */
    static ObjectNode scene(Replica board) {
        ObjectNode scene = JsonNodeFactory.instance
                .objectNode()
                .put("type", "excalidraw")
                .put("version", 2)
                .put("source", "elysion-realtime");
        ArrayNode elements = scene.putArray("elements");
        board.entries(Element.ROOT).values().stream()
                .map(Content::toJson)
                .filter(element -> Elements.elementOf(Element.ROOT, element) != null && !Element.isDeleted(element))
                .sorted(Comparator.comparing(element -> element.path("index").asString("")))
                .forEach(elements::add);
        scene.putObject("appState");
        scene.putObject("files");
        return scene;
    }
}
