package io.elysion.realtime.projection.describe;

import io.elysion.realtime.projection.history.Playhead;
import io.elysion.realtime.shared.crdt.Change;
import io.elysion.realtime.shared.crdt.ContentKind;
import io.elysion.realtime.shared.crdt.Deletion;
import io.elysion.realtime.shared.crdt.Place;
import io.elysion.realtime.shared.crdt.Replica;
import io.elysion.realtime.shared.crdt.Write;
import io.elysion.realtime.shared.crdt.content.Content;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;

/** Records the effects of one entry while it is applied, at a cost in proportion to the values that it changes. */
public final class EffectRecorder implements Playhead.Observer {
    private record Slot(String root, String key) {}

    private final Describer describer;
    private final Map<Slot, Optional<Content>> before =
            new TreeMap<>(Comparator.comparing(Slot::root).thenComparing(Slot::key));
    private final Map<List<String>, ListEffect> inPlace = new LinkedHashMap<>();

    public EffectRecorder(Describer describer) {
        this.describer = describer;
    }

    @Override
    public void beforeApplying(Change change, Replica replica) {
        Set<Place> newTypes = new HashSet<>();
        Set<Place> deletedTypes = new HashSet<>();
        change.writes().stream()
                .filter(write -> write.kind().isType())
                .map(Write::place)
                .filter(Objects::nonNull)
                .forEach(newTypes::add);
        change.deletions().stream()
                .filter(deletion -> deletion.kind().isType())
                .map(Deletion::place)
                .forEach(deletedTypes::add);

        for (Write write : change.writes()) {
            Place place = write.place();
            if (place == null || isNoted(place, replica) || write.kind() == ContentKind.DELETED) {
                continue;
            }
            if (write.kind() == ContentKind.STRING) {
                add(place, change.textOf(write), write.length(), 0, 0, 0);
            } else if (!liesIn(newTypes, place)) {
                add(place, "", 0, 0, itemsOf(write.kind(), write.length()), 0);
            }
        }
        for (Deletion deletion : change.deletions()) {
            Place place = deletion.place();
            if (isNoted(place, replica)) {
                continue;
            }
            if (deletion.kind() == ContentKind.STRING) {
                add(place, "", 0, deletion.length(), 0, 0);
            } else if (!liesIn(deletedTypes, place)) {
                add(place, "", 0, 0, 0, itemsOf(deletion.kind(), deletion.length()));
            }
        }
    }

    /** Takes the replica after the entry. */
    public List<Effect> effects(Replica replica) {
        List<Effect> effects = new ArrayList<>();
        before.forEach((slot, old) -> {
            Content now = replica.entry(slot.root(), slot.key());
            if (!Objects.equals(old.orElse(null), now)) {
                JsonNode was = old.map(Content::toJson).orElse(null);
                JsonNode is = now == null ? null : now.toJson();
                effects.addAll(describer.effectsOf(describer.replacement(
                        slot.root(), slot.key(), was, is, key -> replica.entry(slot.root(), key))));
            }
        });
        inPlace.values().stream()
                .filter(effect -> effect.key() == null || !before.containsKey(new Slot(effect.root(), effect.key())))
                .forEach(effects::add);
        return effects;
    }

    /** Notes the old value, if the edit at this place is described by the whole entry around it. */
    private boolean isNoted(Place place, Replica replica) {
        String key = describer.entryAround(place);
        if (key == null) {
            return false;
        }
        before.computeIfAbsent(
                new Slot(place.root(), key), slot -> Optional.ofNullable(replica.entry(slot.root(), slot.key())));
        return true;
    }

    private void add(Place place, String typed, long typedLength, long erased, long inserted, long removed) {
        String rootName = describer.nameOf(place.root());
        inPlace.compute(
                pathOf(place),
                (path, sum) -> (sum == null ? new ListEffect(rootName, path, "", 0, 0, 0, 0) : sum)
                        .plus(new ListEffect(rootName, path, typed, typedLength, erased, inserted, removed)));
    }

    /** What comes or goes with a whole type is not counted apart from it. */
    private static boolean liesIn(Set<Place> types, Place place) {
        Place parent = place.parent();
        return parent != null && (types.contains(parent) || liesIn(types, parent));
    }

    private static long itemsOf(ContentKind kind, int length) {
        return kind == ContentKind.FORMAT ? 0 : length;
    }

    private static List<String> pathOf(Place place) {
        return place.path().stream()
                .filter(Objects::nonNull)
                .map(Objects::requireNonNull)
                .toList();
    }
}
