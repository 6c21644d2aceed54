package io.elysion.realtime.shared.board;

/**
 * Keeps the boards of different document types apart, whatever names their clients choose. Both parts are in stored
 * keys, so they never change.
 *
 * @param label what a board's id starts with, and the first segment of its path
 * @param relayPrefix what the names of its channels and presence keys start with
 */
public record Namespace(String label, String relayPrefix) {
    public Namespace(String label) {
        this(label, "elysion:" + label + ":");
    }
}
