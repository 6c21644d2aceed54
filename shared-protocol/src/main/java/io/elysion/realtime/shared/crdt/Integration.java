package io.elysion.realtime.shared.crdt;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Makes one change to an outline. It also deletes what Yjs deletes unasked: every value at a map key but the last, and
 * whatever lies in a deleted type.
 */
final class Integration {

    private final Outline outline;
    private final Clients clients;
    private final Pages pages;
    private final Places places;

    /** Types that may now be deleted and yet hold something live. */
    private final Set<Long> typesToCheck = new HashSet<>();

    Integration(Outline outline) {
        this.outline = outline;
        clients = outline.clients();
        pages = outline.pages();
        places = new Places(pages);
    }

    /** Returns all that was deleted. */
    DeleteSet apply(Change change) {
        outline.nextRevision();
        Collection<Arrival> arrivals = change.arrivals();
        arrivals.forEach(arrival ->
                clients.advance(arrival.section().client(), arrival.section().end()));
        arrivals.forEach(this::append);
        if (!outline.isAscii()) {
            arrivals.forEach(this::cutPairsAtNeighbours);
        }
        DeleteSet deleted = change.deletes().plus(settleKeys(arrivals));
        delete(deleted);
        outline.garbage().noteChange(change.newBytes());
        boolean mayLeaveLive = !typesToCheck.isEmpty()
                && typesToCheck.stream()
                        .anyMatch(type -> outline.liveCounts().mayHoldLive(type)
                                && pages.at(type).deleted());
        return mayLeaveLive || outline.garbage().isDue(pages.encodedBytes())
                ? deleted.plus(emptyDeletedTypes())
                : deleted;
    }

    /** Deletes what is live in deleted types, and returns that. Unless deleted content is kept, all in them becomes garbage. */
    DeleteSet emptyDeletedTypes() {
        Map<Long, Boolean> goneTypes = new HashMap<>();
        DeleteSet live = new DeleteSet();
        DeleteSet all = new DeleteSet();
        int[] keys = {0};
        pages.visitAll(outline.keepsDeleted(), struct -> {
            if (liesInDeletedType(struct, goneTypes)) {
                all.add(struct.client(), struct.clock(), struct.clock() + struct.length());
                keys[0] += struct.depth() == 0 ? 1 : 0;
                if (!struct.deleted()) {
                    live.add(struct.client(), struct.clock(), struct.clock() + struct.length());
                }
            }
        });
        if (outline.keepsDeleted()) {
            delete(live);
        } else {
            all.byClient()
                    .forEach((client, ranges) -> delete(client, ranges, part -> part.withoutContent(ContentKind.GC)));
            outline.keys().table().noteStale(keys[0]);
        }
        outline.garbage().noteCollected();
        return live;
    }

    private boolean liesInDeletedType(Stored struct, Map<Long, Boolean> goneTypes) {
        if (!struct.isNested()) {
            return false;
        }
        Boolean isGone = goneTypes.get(struct.owner());
        if (isGone == null) {
            Stored type = pages.at(struct.owner());
            isGone = type.deleted() || liesInDeletedType(type, goneTypes);
            goneTypes.put(struct.owner(), isGone);
        }
        return isGone;
    }

    private void append(Arrival arrival) {
        Section section = arrival.section();
        long base = clients.address(section.client(), 0);
        pages.append(base + section.start(), out -> {
            for (int i = 0; i < section.count(); i++) {
                Place place = arrival.placeOf(i);
                Stored struct = arrival.stored(i, base, clients);
                if (place != null && !struct.deleted()) {
                    count(struct, place, 1);
                    if (outline.keepsDeleted() && struct.isNested()) {
                        typesToCheck.add(struct.owner());
                    }
                }
                out.accept(struct);
            }
        });
    }

    /** Yjs cuts a run wherever a struct names a neighbour. Only where that parts a surrogate pair does it show. */
    private void cutPairsAtNeighbours(Arrival arrival) {
        for (int i = 0; i < arrival.section().count(); i++) {
            Place place = arrival.placeOf(i);
            if (place != null && place.key() == null) {
                Header header = Header.read(arrival.section().reader(i));
                cutPairBeside(header.left(), 1);
                cutPairBeside(header.right(), 0);
            }
        }
    }

    private void cutPairBeside(@Nullable Id neighbour, int offset) {
        if (neighbour == null) {
            return;
        }
        Stored run = pages.at(clients.address(neighbour));
        int clocks = neighbour.clock() + offset - run.clock();
        if (clocks == 0 || clocks == run.length() || !run.struct().hasPairAcross(clocks)) {
            return;
        }
        Struct.Halves halves = run.struct().cut(clocks);
        List<Stored> parts = List.of(run.with(halves.head(), run.deleted()), run.with(halves.tail(), run.deleted()));
        pages.edit(run.address(), (struct, out) -> {
            if (struct.address() == run.address()) {
                replace(struct, parts, out);
            } else {
                out.accept(struct);
            }
        });
    }

    /** Finds the last value of each key that was written to. Returns the other values there, and all new tombstones. */
    private DeleteSet settleKeys(Collection<Arrival> arrivals) {
        MapKeys keys = outline.keys();
        int newKeys = 0;
        for (Arrival arrival : arrivals) {
            newKeys += arrival.firstValues();
        }
        keys.table().reserve(newKeys);
        // Only keys with several candidates are gathered, so that a load needs no table of all its keys.
        Map<Place, List<Long>> contested = new LinkedHashMap<>();
        for (Arrival arrival : arrivals) {
            for (int i = 0; i < arrival.section().count(); i++) {
                Place key = arrival.isOverwritten(i) ? null : arrival.placeOf(i);
                if (key == null || key.key() == null) {
                    continue;
                }
                long last = keys.lastAt(key);
                if (last == Clients.NO_ADDRESS) {
                    keys.setLast(key, lastAddressOf(arrival, i));
                } else {
                    contested
                            .computeIfAbsent(key, absent -> new ArrayList<>(List.of(last)))
                            .add(lastAddressOf(arrival, i));
                }
            }
        }
        List<Long> displaced = new ArrayList<>();
        contested.forEach((key, candidates) -> {
            long before = candidates.getFirst();
            long last = keys.lastOf(candidates);
            if (last != before) {
                keys.setLast(key, last);
                if (!pages.at(before).deleted()) {
                    displaced.add(before);
                }
            }
        });
        DeleteSet overwritten = new DeleteSet();
        Collections.sort(displaced);
        displaced.forEach(address -> overwritten.add(clients.idAt(address), 1));
        DeleteSet losers = new DeleteSet();
        arrivals.forEach(arrival -> addLosers(arrival, losers));
        return overwritten.plus(losers);
    }

    private void addLosers(Arrival arrival, DeleteSet losers) {
        Section section = arrival.section();
        for (int i = 0; i < section.count(); i++) {
            int start = section.clocks()[i];
            int end = section.clocks()[i + 1];
            int run = arrival.runs().indexOf(start);
            Place place = arrival.runs().place(run);
            if (arrival.runs().kind(run) == ContentKind.DELETED) {
                losers.add(section.client(), start, end);
            } else if (place != null && place.key() != null) {
                boolean wins = !arrival.isOverwritten(i) && outline.keys().lastAt(place) == lastAddressOf(arrival, i);
                int lostUntil = wins ? end - 1 : end;
                if (start < lostUntil) {
                    losers.add(section.client(), start, lostUntil);
                }
            }
        }
    }

    private long lastAddressOf(Arrival arrival, int index) {
        return clients.address(arrival.section().client(), arrival.section().clocks()[index + 1] - 1);
    }

    private void delete(DeleteSet deletes) {
        deletes.byClient()
                .forEach((client, ranges) -> delete(
                        client,
                        outline.notDeleted(client, ranges),
                        part -> outline.keepsDeleted() ? part : part.withoutContent(ContentKind.DELETED)));
    }

    /** Puts {@code remains} of them in the place of the clocks in the ranges. Each page is written once. */
    private void delete(long client, Ranges ranges, UnaryOperator<Struct> remains) {
        long base = clients.address(client, 0);
        long done = base;
        for (int i = 0; i < ranges.count(); i++) {
            for (long at = Math.max(done, base + ranges.start(i)); at < base + ranges.end(i); at = done) {
                done = pages.edit(at, (struct, out) -> {
                    int range = ranges.firstEndingAfter(struct.clock());
                    if (struct.client() == client
                            && range < ranges.count()
                            && ranges.start(range) < struct.clock() + struct.length()) {
                        replace(struct, partsOf(struct, ranges, range, remains), out);
                    } else {
                        out.accept(struct);
                    }
                });
            }
        }
    }

    private static List<Stored> partsOf(Stored struct, Ranges ranges, int firstRange, UnaryOperator<Struct> remains) {
        List<Stored> parts = new ArrayList<>(3);
        Struct rest = struct.struct();
        int range = firstRange;
        while (rest != null) {
            int clock = rest.id().clock();
            boolean isInside = range < ranges.count() && ranges.start(range) <= clock;
            int until =
                    isInside ? ranges.end(range++) : range < ranges.count() ? ranges.start(range) : Integer.MAX_VALUE;
            Struct.Halves halves = until - clock < rest.length() ? rest.cut(until - clock) : null;
            Struct part = halves == null ? rest : halves.head();
            parts.add(isInside ? struct.with(remains.apply(part), true) : struct.with(part, struct.deleted()));
            rest = halves == null ? null : halves.tail();
        }
        return parts;
    }

    private void replace(Stored struct, List<Stored> parts, Consumer<Stored> out) {
        if (!struct.deleted()) {
            Place place = countsAsRootText(struct) ? places.of(struct) : null;
            count(struct, place, -1);
            parts.stream().filter(part -> !part.deleted()).forEach(part -> count(part, place, 1));
            outline.garbage().noteChange(struct.size());
            if (struct.isType()) {
                typesToCheck.add(struct.address());
                outline.liveCounts().table().noteStale(1);
                if (!outline.keepsDeleted()) {
                    outline.garbage().noteDeletedType();
                }
            }
        }
        parts.forEach(out);
    }

    /** Counts a live struct in or out. Only the characters of a root need their place. */
    private void count(Stored struct, @Nullable Place place, long sign) {
        if (struct.isNested()) {
            outline.liveCounts().add(struct.owner(), sign * struct.length());
        }
        if (struct.is(ContentKind.STRING)) {
            int bytes = struct.struct().contentBytes();
            if (bytes > struct.length()) {
                outline.noteBeyondAscii();
            }
            if (countsAsRootText(struct)) {
                outline.textSizes().add(requireNonNull(place).root(), sign * bytes, sign * struct.length());
            }
        }
    }

    private boolean countsAsRootText(Stored struct) {
        return outline.keepsTextSizes() && struct.is(ContentKind.STRING) && !struct.isNested();
    }
}
