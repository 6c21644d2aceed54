package io.elysion.realtime.shared.crdt;

/** An edit was refused because the content could not be read exactly. The replica is unharmed. */
public final class InexactContentException extends RuntimeException {

    InexactContentException() {
        super("The document has too many overlapping formats to be read exactly");
    }
}
