package io.elysion.realtime.shared.crdt;

import io.elysion.realtime.shared.wire.Lib0Reader;

/** One struct of a document's state. It is decoded only on demand. */
record Struct(Section section, int index, boolean deleted) {

    Id id() {
        return new Id(section.client(), section.clocks()[index]);
    }

    int length() {
        return section.length(index);
    }

    Id lastId() {
        return id().plus(length() - 1);
    }

    /** Reads from the {@link Header} on. */
    Lib0Reader reader() {
        return section.reader(index);
    }

    /** The position at which {@link #reader} has read all of the struct. */
    int end() {
        return section.offsets()[index + 1];
    }
}
