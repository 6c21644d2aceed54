package io.elysion.realtime.shared.crdt.content;

import tools.jackson.databind.JsonNode;

/** A shared type, or something stored in one. */
public sealed interface Content
        permits SharedNode,
                SharedMap,
                SharedArray,
                SharedText,
                XmlElement,
                XmlFragment,
                XmlText,
                XmlHook,
                Subdocument,
                Binary,
                Value,
                Json {

    /** Whether this is a shared type, which can be edited in place. Anything else can only be replaced. */
    default boolean isType() {
        return !(this instanceof Value
                || this instanceof Binary
                || this instanceof Json
                || this instanceof Subdocument);
    }

    /**
     * What {@code JSON.stringify(type.toJSON())} gives in Yjs, except that bytes stay binary and a BigInt is a number.
     * It loses formatting, {@code undefined} and NaN, so never copy through it.
     */
    default JsonNode toJson() {
        return JsonView.of(this);
    }
}
