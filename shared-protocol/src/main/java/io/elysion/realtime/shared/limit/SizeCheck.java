package io.elysion.realtime.shared.limit;

/** Is told the encoded size of a document before the document is read into memory. Any thread may call it. */
public interface SizeCheck {
    /** For a process without a budget, and for reads whose memory is reserved already. */
    SizeCheck NONE = (encodedBytes, inspectionBytes) -> {};

    /**
     * Reserves memory for that size, and never waits. It is called again if the document turns out to be larger.
     *
     * @param inspectionBytes what {@code Update.inspectionBytes} says of the update that is applied next
     * @throws NoMemoryException if there is no room, which ends the read
     */
    void admit(long encodedBytes, long inspectionBytes);

    /** For when only the size is known. */
    default void admit(long encodedBytes) {
        admit(encodedBytes, 0);
    }
}
