package io.elysion.realtime.shared.crdt;

import static java.util.Objects.requireNonNull;

import io.elysion.realtime.shared.wire.MalformedException;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Inspects one update against an outline. It finds each new struct's place from its neighbours or its parent, placing
 * first whatever those need. It goes on past what is missing, and marks that as {@link ContentKind#SKIP}.
 */
final class Inspector {

    /** What is at an id. Garbage and what is missing have no place. */
    private record Found(@Nullable Place place, ContentKind kind) {}

    /** A wish to have an arrival placed up to and including a clock. */
    private record Goal(Arrival arrival, int clock) {}

    private static final Found GARBAGE = new Found(null, ContentKind.GC);
    private static final Found MISSING = new Found(null, ContentKind.SKIP);

    private final Outline outline;
    private final Update update;
    private final Map<Long, Arrival> arrivals = new LinkedHashMap<>();
    private final Deque<Goal> goals = new ArrayDeque<>(2);
    private final Set<Arrival> waiting = new HashSet<>();
    /** Places share one copy of each name. */
    private final Map<String, String> roots = new HashMap<>(2);

    private final Map<Id, ContentKind> kindsOfTypes = new HashMap<>(0);
    private final Places places;
    private boolean complete = true;

    Inspector(Outline outline, Update update) {
        this.outline = outline;
        this.update = update;
        places = new Places(outline.pages());
    }

    Inspection inspect() {
        Update.Parts parts = update.parts();
        try {
            findArrivals(parts.sections().values());
            arrivals.values().forEach(this::placeAll);
        } catch (MalformedException e) {
            return new Invalid(requireNonNull(e.getMessage()));
        }
        DeleteSet deletes = newDeletes(parts.deletes());
        if (!complete) {
            return new Incomplete(arrivals.values());
        }
        return arrivals.isEmpty() && deletes.isEmpty()
                ? new Unchanged()
                : new Change(update, outline, arrivals, deletes);
    }

    private void findArrivals(Collection<Section> sections) {
        int clients = outline.clients().count();
        for (Section section : sections) {
            int known = outline.clock(section.client());
            if (section.end() > known) {
                complete &= section.start() <= known;
                clients += known == 0 ? 1 : 0;
                arrivals.put(section.client(), new Arrival(section.from(known)));
            }
        }
        if (clients > Limits.CLIENTS) {
            throw new MalformedException("Too many clients");
        }
    }

    private void placeAll(Arrival first) {
        pursue(first, first.section().end() - 1);
        while (!goals.isEmpty()) {
            Goal goal = goals.element();
            Arrival arrival = goal.arrival();
            if (arrival.runs().end() > goal.clock()) {
                waiting.remove(goals.pop().arrival());
                continue;
            }
            Header header = Header.read(arrival.section().reader(arrival.next()));
            if (!waitsFor(header.left()) && !waitsFor(header.right()) && !waitsFor(header.parent())) {
                placeNext(arrival, header);
            }
        }
    }

    /** Structs that wait for each other in a circle find each other missing. */
    private boolean waitsFor(@Nullable Id id) {
        if (id == null) {
            return false;
        }
        Arrival arrival = arrivals.get(id.client());
        return arrival != null
                && id.clock() >= arrival.runs().end()
                && id.clock() < arrival.section().end()
                && pursue(arrival, id.clock());
    }

    private boolean pursue(Arrival arrival, int clock) {
        if (!waiting.add(arrival)) {
            return false;
        }
        goals.push(new Goal(arrival, clock));
        return true;
    }

    private void placeNext(Arrival arrival, Header header) {
        Found target =
                target(header, new Id(arrival.section().client(), arrival.runs().end()));
        Place place = target.place();
        if (target.kind() == ContentKind.SKIP) {
            complete = false;
            arrival.placeNext(null, ContentKind.SKIP);
        } else if (place == null) {
            arrival.orphanNext();
        } else {
            requireFit(arrival, header, place);
            if (place.key() != null) {
                arrival.setNextDepth(header.left() == null ? 0 : overwrite(header.left()) + 1);
            }
            arrival.placeNext(place, header.kind());
        }
    }

    /** Returns the depth of a value that a new one follows. */
    private long overwrite(Id value) {
        Stored known = outline.find(value);
        if (known != null) {
            return known.depth() + value.clock() - known.clock();
        }
        return requireNonNull(arrivals.get(value.client())).overwrite(value.clock());
    }

    private Found target(Header header, Id id) {
        if (header.root() != null) {
            return new Found(
                    new Place(roots.computeIfAbsent(header.root(), name -> name), header.key(), id), header.kind());
        }
        if (header.parent() != null) {
            return inside(header.parent(), header.key(), id);
        }
        if (header.left() != null) {
            Found left = find(header.left());
            return header.right() == null ? left : between(left, find(header.right()));
        }
        if (header.right() != null) {
            return find(header.right());
        }
        return header.kind() == ContentKind.GC ? GARBAGE : MISSING;
    }

    private Found inside(Id parent, @Nullable String key, Id id) {
        Found type = find(parent);
        if (type.place() == null) {
            return type;
        }
        if (type.kind() == ContentKind.DELETED || isCollected(parent)) {
            return GARBAGE;
        }
        if (!type.kind().isType()) {
            throw new MalformedException("Parent is not a shared type");
        }
        return new Found(type.place().inside(parent, key, id), type.kind());
    }

    private static Found between(Found left, Found right) {
        if (left.kind() == ContentKind.GC || right.kind() == ContentKind.GC) {
            return GARBAGE;
        }
        if (left.place() != null && right.place() != null && !left.place().equals(right.place())) {
            throw new MalformedException("Neighbours in different places");
        }
        return left.place() != null ? left : right;
    }

    private Found find(Id id) {
        Stored known = outline.find(id);
        if (known != null) {
            if (known.is(ContentKind.GC)) {
                return GARBAGE;
            }
            Place place = places.of(known);
            // Only a type's header is read, since another may hold a long key.
            ContentKind kind = known.isType()
                    ? kindsOfTypes.computeIfAbsent(id, type -> known.header().kind())
                    : known.kindOfLeaf();
            return place.owner() != null && isCollected(place.owner()) ? GARBAGE : new Found(place, kind);
        }
        Arrival arrival = arrivals.get(id.client());
        Runs runs = arrival == null ? null : arrival.runs();
        int run = runs == null || id.clock() >= runs.end() ? -1 : runs.indexOf(id.clock());
        if (runs == null || run < 0) {
            complete = false;
            return MISSING;
        }
        return new Found(runs.place(run), runs.kind(run));
    }

    /** Whether all that is put into a type is garbage. */
    private boolean isCollected(Id type) {
        return !outline.keepsDeleted() && outline.isDeleted(type);
    }

    private void requireFit(Arrival arrival, Header header, Place place) {
        ContentKind kind = header.kind();
        if (kind.isType() && place.depth() == Limits.TYPE_DEPTH) {
            throw new MalformedException("Types nested too deeply");
        }
        if (place.key() == null) {
            return;
        }
        if (kind == ContentKind.STRING || kind == ContentKind.EMBED || kind == ContentKind.FORMAT) {
            throw new MalformedException("Text content at a map key");
        }
        if (header.right() != null) {
            throw new MalformedException("Right neighbour at a map key");
        }
        // Yjs assumes that only a key's last value can be live, and throws when it deletes a map with an earlier live
        // one.
        Section section = arrival.section();
        int start = section.clocks()[arrival.next()];
        int last = section.clocks()[arrival.next() + 1] - 1;
        if (kind == ContentKind.VALUE
                && last > start
                && !update.parts().deletes().covers(section.client(), start, last)) {
            throw new MalformedException("Several values at one map key");
        }
    }

    private DeleteSet newDeletes(DeleteSet all) {
        DeleteSet fresh = new DeleteSet();
        all.byClient().forEach((client, ranges) -> {
            Arrival arrival = arrivals.get(client);
            int known =
                    arrival == null ? outline.clock(client) : arrival.section().end();
            complete &= ranges.end(ranges.count() - 1) <= known;
            Ranges live = outline.notDeleted(client, ranges);
            if (live.count() > 0) {
                fresh.byClient().put(client, live);
            }
        });
        return fresh;
    }
}
