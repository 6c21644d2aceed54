package io.elysion.realtime.shared.crdt;

import static java.util.Objects.requireNonNull;

import io.elysion.realtime.shared.wire.Lib0Writer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Yjs holds back structs and deletions whose dependencies are missing, and encodes them with the state all the same. So
 * a sync reply, or a state that another server stored, may carry data that no client has ever shown.
 */
public final class PendingData {

    private final Outline known;
    private final DeleteSet deletes;
    /** For each client, its structs that continue the known document. */
    private final Map<Long, Section> sections = new LinkedHashMap<>();

    private final Map<Long, Integer> settledStructs = new LinkedHashMap<>();
    /** For each client, the sections that wait for it, by the clock that they need. */
    private final Map<Long, NavigableMap<Integer, List<Section>>> waiting = new HashMap<>();

    private PendingData(Update update, Outline known) {
        this.known = known;
        this.deletes = update.parts().deletes();
        for (Section section : update.parts().sections().values()) {
            int clock = known.clock(section.client());
            if (section.start() <= clock && clock < section.end()) {
                sections.put(section.client(), section.from(clock));
            }
        }
    }

    /** Loads a state that another server may have stored. Its pending data is left out, and its author sends it again. */
    public static Replica loadWithout(Update state) {
        return loadWithout(state, false);
    }

    public static Replica loadWithout(Update state, boolean keepsDeleted) {
        try {
            return Replica.load(state, keepsDeleted);
        } catch (UnmergeableException e) {
            return Replica.load(leftOutOf(state), keepsDeleted);
        }
    }

    /** What Yjs would show of the state in an empty document. */
    public static Update leftOutOf(Update state) {
        return leftOutOf(state, new Outline(false));
    }

    /** The largest part of an update that is complete against a document. */
    static Update leftOutOf(Update update, Outline known) {
        PendingData data = new PendingData(update, known);
        data.settle();
        return data.encodeSettled();
    }

    private void settle() {
        Deque<Section> ready = new ArrayDeque<>(sections.values());
        while (!ready.isEmpty()) {
            Section section = ready.remove();
            advance(section);
            Map<Integer, List<Section>> served = waitingFor(section.client()).headMap(clockOf(section.client()));
            served.values().forEach(ready::addAll);
            served.clear();
        }
    }

    private void advance(Section section) {
        for (int next = settledStructs.getOrDefault(section.client(), 0); next < section.count(); next++) {
            Header header = Header.read(section.reader(next));
            if (header.kind() == ContentKind.SKIP
                    || waits(section, header.left())
                    || waits(section, header.right())
                    || waits(section, header.parent())) {
                return;
            }
            settledStructs.put(section.client(), next + 1);
        }
    }

    private boolean waits(Section section, @Nullable Id needed) {
        if (needed == null || needed.clock() < clockOf(needed.client())) {
            return false;
        }
        waitingFor(needed.client())
                .computeIfAbsent(needed.clock(), clock -> new ArrayList<>())
                .add(section);
        return true;
    }

    private NavigableMap<Integer, List<Section>> waitingFor(long client) {
        return waiting.computeIfAbsent(client, absent -> new TreeMap<>());
    }

    private int clockOf(long client) {
        Integer count = settledStructs.get(client);
        return count == null
                ? known.clock(client)
                : requireNonNull(sections.get(client)).clocks()[count];
    }

    private Update encodeSettled() {
        Lib0Writer out = new Lib0Writer().writeVarUint(settledStructs.size());
        settledStructs.forEach((client, count) -> {
            Section section = requireNonNull(sections.get(client));
            out.writeVarUint(count)
                    .writeVarUint(client)
                    .writeVarUint(section.start())
                    .writeBytes(section.bytes(), section.offsets()[0], section.offsets()[count]);
        });
        DeleteSet settledDeletes = new DeleteSet();
        deletes.byClient().forEach((client, ranges) -> {
            int end = clockOf(client);
            for (int i = 0; i < ranges.count() && ranges.start(i) < end; i++) {
                settledDeletes.add(client, ranges.start(i), Math.min(ranges.end(i), end));
            }
        });
        return new Update(settledDeletes.write(out).toByteArray());
    }
}
