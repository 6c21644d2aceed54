package io.elysion.realtime.shared.crdt;

import org.jspecify.annotations.Nullable;

/** How a struct names the shared type that it lies in: a root by its name, or a nested type by its id. */
record Parent(@Nullable String root, @Nullable Id id) {

    static Parent root(String name) {
        return new Parent(name, null);
    }

    static Parent nested(Id id) {
        return new Parent(null, id);
    }
}
