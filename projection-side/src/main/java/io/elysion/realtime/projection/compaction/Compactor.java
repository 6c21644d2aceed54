package io.elysion.realtime.projection.compaction;

import static java.util.Objects.requireNonNull;

import io.elysion.realtime.projection.fold.Fold;
import io.elysion.realtime.projection.store.Save;
import io.elysion.realtime.projection.store.SaveResult;
import io.elysion.realtime.projection.store.Storages;
import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.board.GenerationKey;
import io.elysion.realtime.shared.crdt.Lineage;
import io.elysion.realtime.shared.crdt.Replica;
import io.elysion.realtime.shared.crdt.Update;
import io.elysion.realtime.shared.crdt.content.Content;
import io.elysion.realtime.shared.crdt.content.SharedMap;
import io.elysion.realtime.shared.fleet.Fleet;
import io.elysion.realtime.shared.log.LogLifecycle;
import io.elysion.realtime.shared.log.LogPorts;
import io.elysion.realtime.shared.log.PresenceStore;
import io.elysion.realtime.shared.runtime.Futures;
import io.elysion.realtime.shared.runtime.Scheduler;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Seals a board, saves a deep copy of it under a new generation, and starts its log again. */
public final class Compactor {
    private static final Logger LOG = LoggerFactory.getLogger(Compactor.class);
    private static final Outcome IN_USE = notRebuilt("Somebody had the board open again.");
    private static final Outcome AFTER_OUTAGE =
            notRebuilt("Redis lost data or a node lost Redis, so nothing proved that the board was idle.");

    /** @param words for the operator */
    private record Outcome(boolean isRebuilt, String words) {}

    private final Storages storages;
    private final PresenceStore presence;
    private final Scheduler scheduler;
    private final LogLifecycle lifecycle;

    private final Fleet fleet;
    private final Counter compactions;

    public Compactor(Storages storages, LogPorts ports, Fleet fleet, Scheduler scheduler, MeterRegistry registry) {
        this.storages = storages;
        this.presence = ports.presence();
        this.lifecycle = ports.lifecycle();
        this.scheduler = scheduler;
        this.fleet = fleet;
        this.compactions = Counter.builder("elysion.realtime.document.compactions")
                .description("Boards that were rebuilt")
                .register(registry);
    }

    /** Does nothing unless it is safe and halves the board, or shrinks it if an operator asked. The fold must be saved. */
    public void compact(BoardId board, Fold fold) {
        Outcome outcome;
        try {
            outcome = attempt(board, fold);
        } catch (RuntimeException e) {
            // If the seal is set, the rebuild may yet land. Whoever opens the board next settles it.
            LOG.atWarn().addKeyValue("boardId", board.name()).setCause(e).log("Board could not be rebuilt");
            outcome = notRebuilt("The rebuild was not confirmed: " + e.getMessage());
        }
        Futures.await(lifecycle.compactionEnded(board, outcome.isRebuilt(), outcome.words()));
    }

    private Outcome attempt(BoardId board, Fold fold) {
        long threshold = storages.of(board).compactAboveBytes();
        int size = fold.replica().state().size();
        if (threshold == 0 || (size <= threshold && !fold.head().compactionAsked())) {
            return notRebuilt("COMPACT_THRESHOLD_BYTES rules it out on the node that saves the board.");
        }
        if (fleet.sinceLastOutage().isPresent()) {
            return AFTER_OUTAGE;
        }
        // The seal checks the leases. A server of another kind takes none, but its clients show in presence.
        return Futures.await(presence.fresh(board)).isEmpty() ? rebuild(board, fold, size) : IN_USE;
    }

    private Outcome rebuild(BoardId board, Fold fold, int size) {
        long began = scheduler.nanos();
        String generation = UUID.randomUUID().toString();
        Update copy = verifiedCopy(
                        fold.replica(), requireNonNull(storages.of(board).generationKey()), generation)
                .orElse(null);
        Duration took = Duration.ofNanos(scheduler.nanos() - began);
        if (copy == null) {
            return notRebuilt("The board has content that cannot be copied exactly.");
        }
        if (copy.size() > (fold.head().compactionAsked() ? size - 1 : size / 2)) {
            return notRebuilt("There is nothing to gain: " + size + " bytes would become " + copy.size() + ".");
        }
        if (!fleet.awaitHeartbeatsOfAll()) {
            return AFTER_OUTAGE;
        }
        if (!Futures.await(lifecycle.seal(
                board, fold.position(), generation, fold.replica().stateVector().clients()))) {
            return IN_USE;
        }
        SaveResult result = storages.of(board)
                .store()
                .save(
                        board,
                        new Save(
                                copy.bytes(),
                                fold.version(),
                                fold.head().cause().requestId(),
                                true));
        if (result instanceof SaveResult.Saved saved) {
            Futures.await(lifecycle.unseal(board, generation, true, saved.version()));
            compactions.increment();
            LOG.atInfo()
                    .addKeyValue("boardId", board.name())
                    .addKeyValue("durationMs", took.toMillis())
                    .log("Rebuilt board {}: {} bytes became {}", board.name(), size, copy.size());
            return new Outcome(true, size + " bytes became " + copy.size() + ".");
        }
        Futures.await(lifecycle.unseal(board, generation, false, fold.version()));
        return notRebuilt(
                result instanceof SaveResult.Refused refused
                        ? "The store refused the copy: " + refused.reason()
                        : "The stored document changed meanwhile.");
    }

    private static Outcome notRebuilt(String reason) {
        return new Outcome(false, reason);
    }

    private Optional<Update> verifiedCopy(Replica original, GenerationKey at, String generation) {
        return original.rebuilt(at.root(), at.key(), generation, scheduler.random())
                .map(copy -> Lineage.withTombstones(copy, original, at.root(), at.key()))
                .filter(copy -> {
                    try (Replica rebuilt = Replica.load(copy)) {
                        return at.generationOf(rebuilt).equals(generation)
                                && withoutGeneration(rebuilt, at).equals(withoutGeneration(original, at));
                    }
                });
    }

    private static Map<String, Content> withoutGeneration(Replica replica, GenerationKey at) {
        Map<String, Content> roots = new HashMap<>(replica.content());
        if (roots.getOrDefault(at.root(), SharedMap.EMPTY) instanceof SharedMap meta) {
            Map<String, Content> entries = new HashMap<>(meta.entries());
            entries.remove(at.key());
            roots.put(at.root(), new SharedMap(entries));
        }
        return roots;
    }
}
