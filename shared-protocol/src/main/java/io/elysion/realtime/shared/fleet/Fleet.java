package io.elysion.realtime.shared.fleet;

import io.elysion.realtime.shared.board.Namespace;
import io.elysion.realtime.shared.limit.RareWarning;
import io.elysion.realtime.shared.log.RedisUnavailableException;
import io.elysion.realtime.shared.log.SaveQueue;
import io.elysion.realtime.shared.runtime.Futures;
import io.elysion.realtime.shared.runtime.Loop;
import io.elysion.realtime.shared.runtime.Scheduler;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.json.JsonMapper;

/**
 * This node's view of the nodes that share its Redis. They must share a store too, because a projector saves whatever
 * the log holds, whoever appended it.
 *
 * <p>A node that is cut off from Redis serves boards without a lease and saves them straight to the store. So for an
 * hour after an <i>outage</i>, in which a node missed a heartbeat or Redis lost data, the log may not know of every
 * save. Its leases can be trusted again much sooner: once every node is back, and has had time to renew them.
 */
public final class Fleet implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Fleet.class);
    private static final RareWarning OTHER_STORE = new RareWarning(LOG);
    private static final Duration HEARTBEAT_EVERY = Duration.ofSeconds(2);
    private static final Duration POLL_EVERY = Duration.ofMillis(100);

    /** The stores of this node and of the fleet differ. */
    public static final class OtherStoreException extends RuntimeException {
        OtherStoreException(Heartbeats.OtherStore stores) {
            super("Nodes that share a Redis must share a store, but this node uses " + stores.own() + " while "
                    + (stores.isInUse()
                            ? "nodes that ran within the last " + Heartbeats.NODE_LIFETIME.toSeconds() + " s use "
                            : "the unsaved edits in this Redis belong to ")
                    + stores.fleets() + ". Give this node that store, or a Redis of its own.");
        }
    }

    private final Heartbeats heartbeats;
    private final SaveQueue saveQueue;
    private final Scheduler scheduler;
    private final String node;
    private final Map<Namespace, String> stores;
    private final Loop loop;
    private final Attendance attendance = new Attendance();
    private final AtomicBoolean hasOutageToReport = new AtomicBoolean();
    private final ReentrantLock oneAtATime = new ReentrantLock();

    private volatile Heartbeats.Registered last = Heartbeats.Registered.NEVER;

    private volatile Supplier<String> report = () -> "";
    private volatile boolean agreesOnStores;

    /** @param stores the identity of this node's store for each namespace that it serves */
    public Fleet(
            Heartbeats heartbeats,
            SaveQueue saveQueue,
            Scheduler scheduler,
            boolean servesClients,
            Map<Namespace, String> stores) {
        this.heartbeats = heartbeats;
        this.saveQueue = saveQueue;
        this.scheduler = scheduler;
        this.node = (servesClients ? Heartbeats.SERVES_CLIENTS : "projection:") + UUID.randomUUID();
        this.stores = stores;
        this.loop = Loop.every(HEARTBEAT_EVERY, scheduler, "heartbeat", this::report);
    }

    /** @throws OtherStoreException if running nodes, or edits not yet saved, belong to another store */
    public void join() {
        try {
            register();
        } catch (RedisUnavailableException e) {
            LOG.atWarn().addKeyValue("reason", e.getMessage()).log("Starting without Redis");
        }
        loop.startAfter(HEARTBEAT_EVERY);
    }

    /** From now on, each heartbeat carries a report. The first goes out at once. */
    public void reportWith(Supplier<NodeReport> reporter) {
        report = () -> JsonMapper.shared().writeValueAsString(reporter.get());
        loop.wake();
    }

    /** This node's id, which is new at each start. */
    public String node() {
        return node;
    }

    public Attendance attendance() {
        return attendance;
    }

    /** Whether other nodes served clients when Redis last answered. Until it has, one is assumed to. */
    public boolean othersServeClients() {
        Heartbeats.Registered fleet = last;
        return fleet.at() == 0 || fleet.othersServing() > 0;
    }

    /** False until Redis has answered, and while it is in use for another store. The node must not save the log then. */
    public boolean agreesOnStores() {
        return agreesOnStores;
    }

    /** A board was served without its log, so the store may hold more. The other nodes learn of it with the next heartbeat. */
    public void reportOutage() {
        hasOutageToReport.set(true);
    }

    /** Empty if there was none within the last hour. */
    public Optional<Duration> sinceLastOutage() {
        Heartbeats.Registered fleet = last;
        return fleet.outageAt() == 0 ? Optional.empty() : Optional.of(Duration.ofMillis(fleet.at() - fleet.outageAt()));
    }

    /** Present while a node may serve boards without a lease: when that is over at the latest, if nothing else fails. */
    public Optional<Instant> leasesUnreliableUntil() {
        long until = last.leasesUnreliableUntil();
        return until == 0 ? Optional.empty() : Optional.of(Instant.ofEpochMilli(until));
    }

    /** Blocks until every node that serves clients has reached Redis since the call. False if leases cannot be trusted. */
    public boolean awaitHeartbeatsOfAll() {
        Heartbeats.Registered first = register();
        for (Heartbeats.Registered latest = first; latest.leasesUnreliableUntil() == 0; latest = register()) {
            if (latest.allHeardAt() >= first.at()) {
                return true;
            }
            scheduler.sleep(POLL_EVERY);
        }
        return false;
    }

    private void report() {
        try {
            register();
            attendance.publish(heartbeats, node);
        } catch (RuntimeException failure) {
            attendance.startOver();
            switch (failure) {
                case OtherStoreException e -> OTHER_STORE.next().log(e.getMessage());
                case RedisUnavailableException e ->
                    LOG.atDebug().addKeyValue("reason", e.getMessage()).log("Missed a heartbeat");
                default -> throw failure;
            }
        }
    }

    private Heartbeats.Registered register() {
        oneAtATime.lock();
        try {
            Heartbeats.Answer answer = send(false);
            if (answer instanceof Heartbeats.OtherStore other && !other.isInUse() && !hasUnsavedBoards()) {
                answer = send(true);
            }
            agreesOnStores = answer instanceof Heartbeats.Registered;
            last = switch (answer) {
                case Heartbeats.Registered registered -> registered;
                case Heartbeats.OtherStore other -> throw new OtherStoreException(other);
            };
            return last;
        } finally {
            oneAtATime.unlock();
        }
    }

    private Heartbeats.Answer send(boolean mayReplaceStores) {
        try {
            return Futures.await(heartbeats.send(new Heartbeats.Heartbeat(
                    node, last, hasOutageToReport.getAndSet(false), stores, mayReplaceStores, report.get())));
        } catch (RuntimeException e) {
            reportOutage();
            throw e;
        }
    }

    private boolean hasUnsavedBoards() {
        return Futures.await(saveQueue.behind()).stream()
                .anyMatch(behind -> behind.entries() > 0
                        && stores.containsKey(behind.board().namespace()));
    }

    @Override
    public void close() {
        loop.closeAndWait();
        try {
            if (hasOutageToReport.get()) {
                register();
            }
            Futures.await(heartbeats.leave(node));
        } catch (RuntimeException e) {
            LOG.atDebug()
                    .addKeyValue("reason", e.getMessage())
                    .log("Could not leave the fleet, so this node counts as silent");
        }
    }
}
