package io.elysion.realtime.simulation;

import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.board.Namespace;
import io.elysion.realtime.shared.crdt.Update;
import io.elysion.realtime.shared.fleet.Heartbeats;
import io.elysion.realtime.shared.log.Append;
import io.elysion.realtime.shared.log.BoardLog;
import io.elysion.realtime.shared.log.ClientIds;
import io.elysion.realtime.shared.log.Entry;
import io.elysion.realtime.shared.log.Envelope;
import io.elysion.realtime.shared.log.Head;
import io.elysion.realtime.shared.log.Keys;
import io.elysion.realtime.shared.log.Leases;
import io.elysion.realtime.shared.log.LogLifecycle;
import io.elysion.realtime.shared.log.LogPorts;
import io.elysion.realtime.shared.log.Numbering;
import io.elysion.realtime.shared.log.ParkedStates;
import io.elysion.realtime.shared.log.Position;
import io.elysion.realtime.shared.log.PresenceStore;
import io.elysion.realtime.shared.log.SaveQueue;
import io.elysion.realtime.shared.log.Subscriptions;
import io.elysion.realtime.shared.runtime.Futures;
import io.elysion.realtime.shared.wire.AwarenessEntry;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Implements the log's ports by sending each call to an {@link InMemoryLog}, through a {@link Transport}. */
final class InMemoryPorts
        implements BoardLog, Leases, LogLifecycle, SaveQueue, ParkedStates, PresenceStore, Heartbeats {

    /** What a script does to Redis's memory, and whether the simulation wants to know of it. */
    enum Call {
        APPEND,
        PARK,
        SEAL,
        OTHER
    }

    interface Transport {
        /** @param board null for a call that is about no single board */
        <T> CompletableFuture<T> send(Call call, BoardId board, Supplier<T> script);

        boolean isDown();
    }

    private final InMemoryLog log;
    private final InMemoryFleet fleet;
    private final BiConsumer<String, byte[]> publish;
    private final Transport transport;
    private final String sender = UUID.randomUUID().toString();

    InMemoryPorts(InMemoryLog log, InMemoryFleet fleet, BiConsumer<String, byte[]> publish, Transport transport) {
        this.log = log;
        this.fleet = fleet;
        this.publish = publish;
        this.transport = transport;
    }

    LogPorts with(Subscriptions subscriptions) {
        return new LogPorts(this, this, this, this, this, this, subscriptions);
    }

    private <T> CompletableFuture<T> run(BoardId board, Supplier<T> script) {
        return transport.send(Call.OTHER, board, script);
    }

    private CompletableFuture<Long> publishOn(String channel, byte[] message) {
        return run(null, () -> {
            publish.accept(channel, message);
            return 0L;
        });
    }

    @Override
    public String sender() {
        return sender;
    }

    @Override
    public boolean isDown() {
        return transport.isDown();
    }

    @Override
    public CompletableFuture<Optional<Head>> head(BoardId board) {
        return run(board, () -> log.checkedHead(board));
    }

    @Override
    public CompletableFuture<Append.Result> append(BoardId board, Append append) {
        return transport.send(
                append.storedVersion() == null ? Call.APPEND : Call.OTHER,
                board,
                () -> log.append(board, append, sender));
    }

    @Override
    public CompletableFuture<List<Entry>> read(BoardId board, Position after, Position end) {
        return run(board, () -> log.read(board, after, end));
    }

    @Override
    public void readAround(BoardId board, Position after, Position end, Consumer<Entry> reader) {
        Futures.await(run(board, () -> log.readAround(board, after, end))).forEach(reader);
    }

    @Override
    public CompletableFuture<Long> publish(BoardId board, String type, byte[] data) {
        return publishOn(
                new Keys(board).docChannel(), new Keys(board).envelopes().write(Envelope.of(sender, type, data)));
    }

    @Override
    public CompletableFuture<ClientIds> clientIds(BoardId board) {
        return run(board, () -> log.clientIds(board));
    }

    @Override
    public CompletableFuture<Optional<Head>> renew(BoardId board, String holder) {
        return run(board, () -> log.renew(board, holder));
    }

    @Override
    public CompletableFuture<Optional<Head>> take(BoardId board, String holder) {
        return run(board, () -> {
            log.renew(board, holder);
            return log.checkedHead(board);
        });
    }

    @Override
    public CompletableFuture<Boolean> blockCompaction(BoardId board) {
        return run(board, () -> log.blockCompaction(board));
    }

    @Override
    public CompletableFuture<Boolean> release(BoardId board, String holder, Departure departure) {
        return run(board, () -> log.release(board, holder, departure));
    }

    @Override
    public CompletableFuture<Head> create(
            BoardId board, String generation, long version, Instant savedAt, Numbering numbering) {
        return run(board, () -> log.create(board, generation, version, savedAt, numbering));
    }

    @Override
    public CompletableFuture<Boolean> restart(BoardId board, Head head, Restart restart) {
        return run(board, () -> log.restart(board, head, restart));
    }

    @Override
    public CompletableFuture<Duration> missing(BoardId board) {
        return run(board, () -> log.missing(board));
    }

    @Override
    public CompletableFuture<Boolean> found(BoardId board) {
        return run(board, () -> log.found(board));
    }

    @Override
    public CompletableFuture<Boolean> purge(BoardId board, String nextGeneration) {
        return run(board, () -> log.purge(board, nextGeneration));
    }

    @Override
    public CompletableFuture<Boolean> revive(BoardId board, String nextGeneration) {
        return run(board, () -> log.revive(board, nextGeneration));
    }

    @Override
    public CompletableFuture<Boolean> seal(BoardId board, Position last, String generation, Set<Long> retiring) {
        return transport.send(Call.SEAL, board, () -> log.seal(board, last, generation, retiring));
    }

    @Override
    public CompletableFuture<Boolean> unseal(BoardId board, String generation, boolean rebuilt, long version) {
        return run(board, () -> log.unseal(board, generation, rebuilt, version));
    }

    @Override
    public CompletableFuture<Boolean> compactionEnded(
            BoardId board, Compaction result, Duration retryAfter, String words) {
        return run(board, () -> log.compactionEnded(board, result, retryAfter));
    }

    @Override
    public CompletableFuture<Boolean> nearlyFull(BoardId board, long bytes) {
        return run(board, () -> log.nearlyFull(board, bytes));
    }

    @Override
    public CompletableFuture<Boolean> pause(BoardId board, String generation, Duration lifetime) {
        return run(board, () -> log.pause(board, generation, lifetime));
    }

    @Override
    public CompletableFuture<Pausing> extendPause(BoardId board, String generation, Duration lifetime) {
        return run(board, () -> log.extendPause(board, generation, lifetime));
    }

    @Override
    public CompletableFuture<Boolean> agree(BoardId board, String holder, String generation, Position furthest) {
        return run(board, () -> log.agree(board, holder, generation, furthest));
    }

    @Override
    public CompletableFuture<Claimed> claim(int shard, Set<Namespace> namespaces, int most) {
        return run(null, () -> log.claim(shard, namespaces, most));
    }

    @Override
    public CompletableFuture<Boolean> extend(Claim claim) {
        return run(claim.board(), () -> log.extend(claim));
    }

    @Override
    public CompletableFuture<Optional<Head>> hurry(BoardId board, boolean evenIfFailing) {
        return run(board, () -> log.hurry(board, evenIfFailing));
    }

    @Override
    public CompletableFuture<Boolean> saved(Claim claim, Head folded, long version) {
        return run(claim.board(), () -> log.saved(claim, folded, version));
    }

    @Override
    public CompletableFuture<Boolean> postpone(Claim claim, Duration delay, String error) {
        return run(claim.board(), () -> log.postpone(claim, delay, error));
    }

    @Override
    public CompletableFuture<List<Behind>> behind() {
        return run(null, log::behind);
    }

    @Override
    public CompletableFuture<Boolean> park(
            BoardId board, String generation, String reason, Update state, List<Parked> contained) {
        return transport.send(Call.PARK, board, () -> log.park(board, generation, reason, state, contained));
    }

    @Override
    public CompletableFuture<Integer> discard(BoardId board, List<String> ids) {
        return run(board, () -> log.discard(board, ids));
    }

    @Override
    public CompletableFuture<List<Parked>> of(BoardId board) {
        return run(board, () -> List.copyOf(log.of(board).parked));
    }

    @Override
    public CompletableFuture<Map<BoardId, Long>> sizes() {
        return run(null, log::parkedSizes);
    }

    @Override
    public CompletableFuture<Answer> send(Heartbeat heartbeat) {
        return run(null, () -> fleet.send(heartbeat));
    }

    @Override
    public CompletableFuture<Boolean> attend(String node, boolean replacesAll, Map<BoardId, String> boardReports) {
        return run(null, () -> true);
    }

    @Override
    public CompletableFuture<?> leave(String node) {
        return run(null, () -> fleet.leave(node));
    }

    @Override
    public CompletableFuture<?> announce(BoardId board, List<AwarenessEntry> states, byte[] envelope) {
        return publish(board, envelope);
    }

    @Override
    public CompletableFuture<?> publish(BoardId board, byte[] envelope) {
        return publishOn(new Keys(board).presenceChannel(), envelope);
    }

    @Override
    public boolean keepsOrder(BoardId board) {
        return true;
    }

    /** Presence is relayed but not recorded, so only leases keep a rebuild from an open board. */
    @Override
    public CompletableFuture<List<Recorded>> fresh(BoardId board) {
        return run(null, List::of);
    }

    @Override
    public CompletableFuture<?> clear(BoardId board) {
        return run(null, () -> true);
    }
}
