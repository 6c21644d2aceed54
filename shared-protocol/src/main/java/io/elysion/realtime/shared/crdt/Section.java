package io.elysion.realtime.shared.crdt;

import io.elysion.realtime.shared.wire.Lib0Reader;
import io.elysion.realtime.shared.wire.Lib0Writer;
import io.elysion.realtime.shared.wire.MalformedException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One client's structs in an update: their count, the client, the first clock, and the structs. Struct {@code i} takes
 * the bytes from {@code offsets[i]} and the clocks from {@code clocks[i]}, up to those of the next.
 */
record Section(long client, byte[] bytes, int[] offsets, int[] clocks) {

    static Section scan(byte[] bytes, Lib0Reader in, StructCount structs) {
        int count = structs.read(in);
        if (count == 0) {
            throw new MalformedException("Client without structs");
        }
        long client = in.readVarUint();
        int[] offsets = new int[count + 1];
        int[] clocks = new int[count + 1];
        clocks[0] = Limits.clock(in.readVarUint());
        offsets[0] = in.position();
        for (int i = 0; i < count; i++) {
            Header header = Header.read(in);
            requireEarlier(header.left(), client, clocks[i]);
            requireEarlier(header.right(), client, clocks[i]);
            requireEarlier(header.parent(), client, clocks[i]);
            if (header.kind() == ContentKind.SKIP && i == count - 1) {
                throw new MalformedException("Gap without structs after it");
            }
            clocks[i + 1] = Limits.clock((long) clocks[i] + ContentScanner.skip(header.kind(), in));
            offsets[i + 1] = in.position();
        }
        return new Section(client, bytes, offsets, clocks);
    }

    /** Yjs does not wait for a client's own later clocks; it throws. */
    private static void requireEarlier(@Nullable Id dependency, long client, int clock) {
        if (dependency != null && dependency.client() == client && dependency.clock() >= clock) {
            throw new MalformedException("Struct depends on a later one");
        }
    }

    int count() {
        return clocks.length - 1;
    }

    int start() {
        return clocks[0];
    }

    int end() {
        return clocks[count()];
    }

    int length(int index) {
        return clocks[index + 1] - clocks[index];
    }

    int size() {
        return offsets[count()] - offsets[0];
    }

    long inspectionBytes() {
        long total = Cost.SECTION_BYTES + (long) count() * Cost.STRUCT_BYTES;
        for (int i = 0; i < count(); i++) {
            total += Header.namesKey(bytes[offsets[i]]) ? Cost.NEW_KEY_BYTES : 0;
        }
        return total;
    }

    Lib0Reader reader(int index) {
        return new Lib0Reader(bytes, offsets[index]);
    }

    Struct struct(int index) {
        return Struct.read(new Id(client, clocks[index]), length(index), bytes, offsets[index], offsets[index + 1]);
    }

    /** The struct that holds a clock. */
    int indexOf(int clock) {
        int found = Arrays.binarySearch(clocks, clock);
        return found >= 0 ? found : -found - 2;
    }

    /** What lies at and after {@code clock}, which is before the end. */
    Section from(int clock) {
        if (clock <= start()) {
            return this;
        }
        int index = indexOf(clock);
        int[] restOffsets = Arrays.copyOfRange(offsets, index, offsets.length);
        int[] restClocks = Arrays.copyOfRange(clocks, index, clocks.length);
        if (clocks[index] == clock) {
            return new Section(client, bytes, restOffsets, restClocks);
        }
        byte[] rest = tail(index, clock)
                .writeBytes(bytes, offsets[index + 1], offsets[count()])
                .toByteArray();
        int shift = rest.length - offsets[count()];
        Arrays.setAll(restOffsets, i -> i == 0 ? 0 : restOffsets[i] + shift);
        restClocks[0] = clock;
        return new Section(client, rest, restOffsets, restClocks);
    }

    /** The tail of a struct follows the clock before it, wherever its head claims to be. */
    private Lib0Writer tail(int index, int clock) {
        return Struct.write(List.of(struct(index).slice(clock, Integer.MAX_VALUE)), new Lib0Writer());
    }
}
