package io.elysion.realtime.shared.crdt;

import io.elysion.realtime.shared.crdt.content.SharedText;
import io.elysion.realtime.shared.crdt.content.Value;

/** A text's first content. Equal arguments give equal bytes, so a seed that two nodes write is there once. */
public final class Seed {

    private Seed() {}

    /** Writes {@code text} into a root text, and {@code true} at {@code mapRoot.key}, from clock 0 and with no neighbours. */
    public static Update of(long client, String textRoot, String text, String mapRoot, String key) {
        ContentWriter writer = new ContentWriter(client);
        writer.root(textRoot, SharedText.plain(text));
        writer.entry(Parent.root(mapRoot), key, null, Value.of(true));
        return writer.finish();
    }
}
