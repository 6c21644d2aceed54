package io.elysion.realtime.command.journal;

import io.elysion.realtime.shared.board.Author;
import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.crdt.Replica;
import io.elysion.realtime.shared.limit.MemoryBudget;
import io.elysion.realtime.shared.limit.Reservation;
import io.elysion.realtime.shared.limit.SizeCheck;
import io.elysion.realtime.shared.log.BoardLog;
import io.elysion.realtime.shared.log.ClientIds;
import io.elysion.realtime.shared.log.Entry;
import io.elysion.realtime.shared.log.Head;
import io.elysion.realtime.shared.log.Leases;
import io.elysion.realtime.shared.log.Position;
import io.elysion.realtime.shared.log.RedisUnavailableException;
import io.elysion.realtime.shared.port.Documents;
import io.elysion.realtime.shared.runtime.Futures;
import io.elysion.realtime.shared.runtime.Scheduler;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/** Reads a board from the store and the log, and holds this node's lease on it and its share of the memory budget. */
public final class BoardLoader {

    /** A board as it was read. The receiver owns the replica. */
    public sealed interface Loaded {
        Replica replica();
    }

    record WithLog(Replica replica, Head head, ClientIds clientIds, List<Entry> unsaved) implements Loaded {}

    record WithoutLog(Replica replica, Documents.Stored stored, ClientIds clientIds, Throwable outage)
            implements Loaded {}

    private final BoardId board;
    private final Author opener;
    private final BoardLog log;
    private final Leases leases;
    private final Documents documents;
    private final MemoryBudget budget;
    private final LoadAdmission admission;
    private final Reservation memory;
    private final Scheduler scheduler;
    private final String holder = UUID.randomUUID().toString();

    BoardLoader(
            BoardId board,
            Author opener,
            BoardLog log,
            Leases leases,
            Documents documents,
            MemoryBudget budget,
            LoadAdmission admission,
            Scheduler scheduler) {
        this.board = board;
        this.opener = opener;
        this.log = log;
        this.leases = leases;
        this.documents = documents;
        this.budget = budget;
        this.admission = admission;
        this.memory = budget.forDocument();
        this.scheduler = scheduler;
    }

    /**
     * Blocks. If the log stays out of reach for the grace time, the board is read from the store alone.
     *
     * @throws NoMemoryException if the node has no room for it
     */
    public Loaded load() {
        return admission.load(board, memory, this::load);
    }

    private Loaded load(SizeCheck size) {
        for (LogState state = new LogState.Reconciling(); ; scheduler.sleep(LogState.RETRY_IN_GRACE)) {
            try {
                return reconcile(size);
            } catch (RedisUnavailableException e) {
                state = state.failed(e, log.isDown(), scheduler.nanos());
                if (state instanceof LogState.Degraded) {
                    Documents.Stored stored = documents.read(board, opener, size);
                    Set<Long> retired = documents.retiredBefore(board, stored.generation());
                    return new WithoutLog(stored.replica(), stored, new ClientIds(stored.authors(), retired), e);
                }
            }
        }
    }

    /** Blocks. The edits of a loaded board cannot be logged or saved without this, so it is never refused. */
    WithLog reload() {
        return budget.save(this::reconcile);
    }

    /** The lease comes first, so that no rebuild can begin between the read and the board's first edit. */
    private WithLog reconcile(SizeCheck size) {
        Optional<Head> head = Futures.await(leases.take(board, holder));
        Documents.Reconciled fresh = documents.reconcile(board, head, opener, size);
        return new WithLog(fresh.replica(), fresh.head(), fresh.clientIds(), fresh.unsaved());
    }

    /** Answers with the log's head. */
    CompletableFuture<Optional<Head>> renewLease() {
        return leases.renew(board, holder);
    }

    CompletableFuture<Boolean> agreeToRebuild(String generation, Position furthest) {
        return leases.agree(board, holder, generation, furthest);
    }

    public BoardId board() {
        return board;
    }

    public MemoryBudget budget() {
        return budget;
    }

    public Reservation memory() {
        return memory;
    }

    /** Gives back the memory and the lease. If Redis does not hear of it, the lease expires. */
    public CompletableFuture<Boolean> release(Leases.Departure departure) {
        memory.close();
        return leases.release(board, holder, departure).exceptionally(failure -> false);
    }
}
