package io.elysion.realtime.shared.crdt;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * What plain Java remembers of a document: for each id its place, its kind and whether it is deleted. Deletions come
 * from yrs, which alone knows who won at a map key.
 */
final class Outline {

    private final Map<Long, Runs> runs = new HashMap<>();
    private final DeleteSet deleted = new DeleteSet();
    private final TextSizes textSizes = new TextSizes();
    private long revision;

    /** Records a change that yrs has applied, and all that yrs deleted for it. */
    void record(Change change, DeleteSet deletes) {
        revision++;
        for (Arrival arrival : change.arrivals()) {
            runs.computeIfAbsent(arrival.section().client(), absent -> new Runs(0, 1))
                    .append(arrival.runs());
            if (arrival.reachesRootList()) {
                arrival.writes().forEach(textSizes::add);
            }
        }
        deletes.byClient().forEach((client, ranges) -> {
            visit(client, ranges, Integer.MAX_VALUE, textSizes::remove);
            for (int i = 0; i < ranges.count(); i++) {
                deleted.add(client, ranges.start(i), ranges.end(i));
            }
        });
    }

    void clear() {
        runs.clear();
        deleted.byClient().clear();
    }

    long revision() {
        return revision;
    }

    int clientCount() {
        return runs.size();
    }

    @Nullable
    Runs runs(long client) {
        return runs.get(client);
    }

    int clock(long client) {
        Runs known = runs.get(client);
        return known == null ? 0 : known.end();
    }

    boolean isDeleted(Id id) {
        return deleted.covers(id.client(), id.clock(), id.clock() + 1);
    }

    Ranges notDeleted(long client, Ranges ranges) {
        Ranges gone = deleted.byClient().get(client);
        if (gone == null) {
            return ranges;
        }
        Ranges rest = new Ranges();
        for (int i = 0; i < ranges.count(); i++) {
            gone.addMissing(ranges.start(i), ranges.end(i), rest);
        }
        return rest;
    }

    void visit(long client, Ranges ranges, int limit, Runs.Visitor visitor) {
        Runs known = runs.get(client);
        if (known != null) {
            known.visit(ranges, limit, visitor);
        }
    }

    /** The live content at the given places. */
    DeleteSet liveAt(Set<Place> places) {
        DeleteSet live = new DeleteSet();
        Ranges all = new Ranges();
        all.add(0, Integer.MAX_VALUE);
        runs.forEach((client, known) ->
                known.visit(notDeleted(client, all), Integer.MAX_VALUE, (start, end, place, kind) -> {
                    if (place != null && places.contains(place)) {
                        live.add(client, start, end);
                    }
                }));
        return live;
    }

    Set<String> keysEverSet(String root) {
        Set<String> keys = new HashSet<>();
        Ranges all = new Ranges();
        all.add(0, Integer.MAX_VALUE);
        Runs.Visitor collect = (start, end, place, kind) -> {
            if (place != null && place.key() != null && place.isEntry(root, place.key())) {
                keys.add(place.key());
            }
        };
        runs.values().forEach(known -> known.visit(all, Integer.MAX_VALUE, collect));
        return keys;
    }

    /** A client id that the document does not have, of 32 bits like those that Yjs picks. */
    long freshClient(RandomGenerator random) {
        long client;
        do {
            // Always five bytes when encoded, or a shorter id alone could make a rebuild look like a gain.
            client = random.nextLong(1L << 28, 1L << 32);
        } while (runs.containsKey(client));
        return client;
    }

    StateVector stateVector() {
        NavigableMap<Long, Integer> clocks = new TreeMap<>();
        runs.forEach((client, known) -> clocks.put(client, known.end()));
        return new StateVector(clocks);
    }

    TextSizes textSizes() {
        return textSizes;
    }
}
