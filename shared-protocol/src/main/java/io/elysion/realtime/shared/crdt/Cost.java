package io.elysion.realtime.shared.crdt;

import java.util.Arrays;
import java.util.Map;

/** The memory that applying a change will take, estimated from the update and the outline. */
public final class Cost {
    /** What a struct takes beside its bytes while its update is scanned, inspected and applied, as measured. */
    public static final int STRUCT_BYTES = 32;

    /** What it takes on top of that if it is the first at a map key. */
    static final int NEW_KEY_BYTES = 120;

    /** The same for each client of the update. */
    static final int SECTION_BYTES = 400;

    /** What a page holds about a struct, and the struct's part in the tables of keys and types. */
    private static final int OUTLINE_BYTES = 16;

    private static final int CLIENT_BYTES = 32;

    /** A cut gives the tail a header of its own. */
    private static final int CUT_BYTES = 28;

    private final Outline outline;
    private final Map<Long, Arrival> arrivals;
    private long memoryBytes;

    Cost(Outline outline, Map<Long, Arrival> arrivals, DeleteSet deletes) {
        this.outline = outline;
        this.arrivals = arrivals;
        for (Arrival arrival : arrivals.values()) {
            Section section = arrival.section();
            memoryBytes += section.size() * 9L / 8
                    + (long) section.count() * OUTLINE_BYTES
                    + (section.start() == 0 ? CLIENT_BYTES : 0);
        }
        deletes.byClient().forEach((client, ranges) -> {
            for (int i = 0; i < ranges.count(); i++) {
                memoryBytes += cutsBefore(client, ranges.start(i)) ? CUT_BYTES : 0;
                memoryBytes += cutsBefore(client, ranges.end(i)) ? CUT_BYTES : 0;
            }
        });
    }

    /** What it adds to {@link Replica#memoryBytes}, before overwritten and deleted content is freed. */
    public long memoryBytes() {
        return memoryBytes;
    }

    /** What its new structs add to {@link Update#inspectionBytes} of the document's state. */
    public long inspectionBytes() {
        long bytes = 0;
        for (Arrival arrival : arrivals.values()) {
            bytes += arrival.section().inspectionBytes();
        }
        return bytes;
    }

    private boolean cutsBefore(long client, int clock) {
        Arrival arrival = arrivals.get(client);
        if (arrival != null && clock >= arrival.section().start()) {
            return Arrays.binarySearch(arrival.section().clocks(), clock) < 0;
        }
        Stored struct = outline.find(new Id(client, clock));
        return struct != null && !struct.deleted() && struct.clock() != clock;
    }
}
