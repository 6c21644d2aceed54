package io.elysion.realtime.shared.crdt;

/** The calls of the Rust crate. A path is a root's name and perhaps a key, as lib0 strings. */
final class Yrs {

    static {
        NativeLibrary.load();
    }

    private Yrs() {}

    static native long create();

    static native void free(long document);

    static native long bytesOf(long document);

    static native long bytesInUse();

    /** Applies a complete update whose structs are all new. Returns a delete set of all that this deleted. */
    static native byte[] apply(long document, byte[] update);

    static native byte[] diff(long document, byte[] stateVector);

    /** Returns a root text as UTF-8. */
    static native byte[] text(long document, byte[] path);

    /** Returns the tree at a path, nothing if there is none, or every root for an empty path. */
    static native byte[] read(long document, byte[] path);

    /** Returns only the refs with which that tree starts. */
    static native byte[] kind(long document, byte[] path);
}
