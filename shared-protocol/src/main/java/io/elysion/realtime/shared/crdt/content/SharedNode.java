package io.elysion.realtime.shared.crdt.content;

import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A shared type in its general form, as Yjs 14 has it: any type may hold attributes, characters, values and other types.
 * A document's content has one only where no type of Yjs 13 can hold the same. Code that treats all types alike gets one
 * from {@link #of}.
 *
 * @param name an element's or a hook's, and empty for the other types
 */
public record SharedNode(Type type, String name, Map<String, Content> attributes, List<SharedText.Run> runs)
        implements Content {

    /** Yjs 14 makes a node with a name an element, and one without a fragment. */
    public enum Type {
        ARRAY,
        MAP,
        TEXT,
        XML_ELEMENT,
        XML_FRAGMENT,
        XML_HOOK,
        XML_TEXT;

        public boolean hasName() {
            return this == XML_ELEMENT || this == XML_HOOK;
        }
    }

    /** The name that Yjs 13 gives to an element that is a root. */
    private static final String ROOT_ELEMENT = "UNDEFINED";

    /** Lexical starts the name of each of its attributes with this. */
    private static final String LEXICAL_PREFIX = "__";

    public SharedNode {
        attributes = SharedMap.sorted(attributes);
        runs = List.copyOf(runs);
    }

    /** Throws {@link IllegalArgumentException} unless the content {@linkplain Content#isType is a shared type}. */
    public static SharedNode of(Content type) {
        return switch (type) {
            case SharedNode node -> node;
            case SharedMap map -> new SharedNode(Type.MAP, "", map.entries(), List.of());
            case SharedArray array -> new SharedNode(Type.ARRAY, "", Map.of(), runsOf(array.items()));
            case SharedText text -> new SharedNode(Type.TEXT, "", text.attributes(), text.runs());
            case XmlElement element ->
                new SharedNode(Type.XML_ELEMENT, element.name(), element.attributes(), runsOf(element.children()));
            case XmlFragment fragment -> new SharedNode(Type.XML_FRAGMENT, "", Map.of(), runsOf(fragment.children()));
            case XmlHook(String name, SharedMap map) -> new SharedNode(Type.XML_HOOK, name, map.entries(), List.of());
            case XmlText(SharedText text) -> new SharedNode(Type.XML_TEXT, "", text.attributes(), text.runs());
            default -> throw new IllegalArgumentException("Not a shared type");
        };
    }

    /** A root. An update does not say what type a root is, so this infers it from what the root holds. */
    public static Content root(Map<String, Content> attributes, List<SharedText.Run> runs) {
        SharedNode node = new SharedNode(Type.XML_FRAGMENT, "", attributes, runs);
        Type type = node.inferredType();
        Content typed = type == null ? null : node.as(type, ROOT_ELEMENT);
        return typed == null ? node : typed;
    }

    /** The type of Yjs 13 that holds exactly this, or else this node. */
    public Content narrowed() {
        Content typed = as(type, name);
        return typed == null ? this : typed;
    }

    private @Nullable Type inferredType() {
        if (runs.isEmpty()) {
            return Type.MAP;
        }
        if (hasItem(SharedNode.class::isInstance)) {
            return null;
        }
        boolean isLexical = attributes.keySet().stream().anyMatch(key -> key.startsWith(LEXICAL_PREFIX));
        if (!attributes.isEmpty() && hasItem(isLexical ? SharedNode::isXml : XmlText.class::isInstance)) {
            return Type.XML_TEXT;
        }
        if (!isPlainList() || hasItem(Json.class::isInstance)) {
            return Type.TEXT;
        }
        if (hasItem(item -> !isXml(item))) {
            return Type.ARRAY;
        }
        return attributes.isEmpty() ? Type.XML_FRAGMENT : Type.XML_ELEMENT;
    }

    private @Nullable Content as(Type other, String otherName) {
        return switch (other) {
            case MAP -> runs.isEmpty() ? new SharedMap(attributes) : null;
            case XML_HOOK -> runs.isEmpty() ? new XmlHook(otherName, new SharedMap(attributes)) : null;
            case ARRAY -> attributes.isEmpty() && isPlainList() ? new SharedArray(items()) : null;
            case TEXT -> isText() ? new SharedText(runs, attributes) : null;
            case XML_TEXT -> isText() ? new XmlText(new SharedText(runs, attributes)) : null;
            case XML_ELEMENT -> isXmlList() ? new XmlElement(otherName, attributes, items()) : null;
            case XML_FRAGMENT -> attributes.isEmpty() && isXmlList() ? new XmlFragment(items()) : null;
        };
    }

    private boolean isPlainList() {
        return runs.stream()
                .allMatch(run ->
                        run instanceof SharedText.Embedded && run.format().isEmpty());
    }

    private boolean isText() {
        return !hasItem(item -> item instanceof SharedNode || !(item.isType() || item instanceof Json));
    }

    private boolean isXmlList() {
        return isPlainList() && !hasItem(item -> item instanceof SharedNode || !item.isType());
    }

    private boolean hasItem(Predicate<Content> test) {
        return runs.stream().anyMatch(run -> run instanceof SharedText.Embedded item && test.test(item.content()));
    }

    private List<Content> items() {
        return runs.stream().map(run -> ((SharedText.Embedded) run).content()).toList();
    }

    private static boolean isXml(Content content) {
        return content instanceof XmlElement || content instanceof XmlText || content instanceof XmlHook;
    }

    private static List<SharedText.Run> runsOf(List<Content> items) {
        return items.stream()
                .<SharedText.Run>map(item -> new SharedText.Embedded(item, Map.of()))
                .toList();
    }
}
