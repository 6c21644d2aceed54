package io.elysion.realtime.shared.crdt;

import io.elysion.realtime.shared.wire.Lib0Reader;
import io.elysion.realtime.shared.wire.Lib0Writer;
import java.util.BitSet;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One client's new structs in an update, and the places found for them so far. */
final class Arrival {

    private final Section section;
    private final Runs runs;
    private final BitSet orphans = new BitSet(0);
    private final BitSet overwritten = new BitSet(0);
    private long @Nullable [] depths;
    private int firstValues;
    private int placed;

    Arrival(Section section) {
        this.section = section;
        this.runs = new Runs(section.start(), section.count());
    }

    Section section() {
        return section;
    }

    Runs runs() {
        return runs;
    }

    /** The index of the first struct that has no place yet. */
    int next() {
        return placed;
    }

    void placeNext(@Nullable Place place, ContentKind kind) {
        runs.append(section.clocks()[++placed], place, kind);
    }

    /** The next struct lies in something that is gone. */
    void orphanNext() {
        orphans.set(placed);
        placeNext(null, ContentKind.GC);
    }

    /** The next struct lies at a map key. See {@link Stored#depth}. */
    void setNextDepth(long depth) {
        if (depths == null) {
            depths = new long[section.count()];
        }
        depths[placed] = depth;
        firstValues += depth == 0 ? 1 : 0;
    }

    /** How many of its structs are the first that their writer saw at a map key. */
    int firstValues() {
        return firstValues;
    }

    /** Notes that a value at a map key is another's left neighbour, and returns its depth. */
    long overwrite(int clock) {
        int index = section.indexOf(clock);
        if (clock == section.clocks()[index + 1] - 1) {
            overwritten.set(index);
        }
        return Objects.requireNonNull(depths)[index] + clock - section.clocks()[index];
    }

    boolean isOverwritten(int index) {
        return overwritten.get(index);
    }

    @Nullable
    Place placeOf(int index) {
        return runs.place(runs.indexOf(section.clocks()[index]));
    }

    /** A struct as the document will keep it. {@code base} is the address of the client's clock 0. */
    Stored stored(int index, long base, Clients clients) {
        int run = runs.indexOf(section.clocks()[index]);
        Place place = runs.place(run);
        Id owner = place == null ? null : place.owner();
        long address = base + section.clocks()[index];
        Stored struct = new Stored(
                section.client(),
                address,
                section.length(index),
                runs.kind(run) == ContentKind.DELETED,
                owner == null ? Clients.NO_ADDRESS : clients.address(owner),
                place == null ? address : clients.address(place.anchor()),
                place == null || place.key() == null ? Stored.NO_DEPTH : Objects.requireNonNull(depths)[index],
                section.bytes(),
                section.offsets()[index],
                section.offsets()[index + 1],
                0);
        return place == null ? struct.with(struct.struct().withoutContent(ContentKind.GC), true) : struct;
    }

    Stream<Write> writes() {
        return IntStream.range(0, section.count()).mapToObj(this::write);
    }

    private Write write(int index) {
        int clock = section.clocks()[index];
        int run = runs.indexOf(clock);
        int textBytes = 0;
        if (runs.kind(run) == ContentKind.STRING) {
            Lib0Reader in = section.reader(index);
            Header.read(in);
            textBytes = in.readCount();
        }
        int size = section.offsets()[index + 1] - section.offsets()[index];
        return new Write(
                section.client(), clock, section.length(index), runs.place(run), runs.kind(run), size, textBytes);
    }

    /** Writes the structs as a section, with each orphan as a GC struct. */
    void encode(Lib0Writer out) {
        int[] offsets = section.offsets();
        out.writeVarUint(section.count()).writeVarUint(section.client()).writeVarUint(section.start());
        int from = 0;
        for (int orphan = orphans.nextSetBit(0); orphan >= 0; orphan = orphans.nextSetBit(from)) {
            out.writeBytes(section.bytes(), offsets[from], offsets[orphan]);
            Header.GC.write(out).writeVarUint(section.length(orphan));
            from = orphan + 1;
        }
        out.writeBytes(section.bytes(), offsets[from], offsets[section.count()]);
    }
}
