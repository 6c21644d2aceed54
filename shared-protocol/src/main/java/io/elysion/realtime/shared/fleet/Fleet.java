package io.elysion.realtime.shared.fleet;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.elysion.realtime.shared.board.Namespace;
import io.elysion.realtime.shared.limit.RareWarning;
import io.elysion.realtime.shared.log.Schedule;
import io.elysion.realtime.shared.redis.Redis;
import io.elysion.realtime.shared.redis.RedisUnavailableException;
import io.elysion.realtime.shared.redis.Reply;
import io.elysion.realtime.shared.redis.Script;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.json.JsonMapper;

/**
 * The nodes that share a Redis. They must share a store too: a projector saves whatever the log holds, whoever
 * appended it.
 */
public final class Fleet implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Fleet.class);
    private static final RareWarning OTHER_STORE = new RareWarning(LOG);
    private static final RareWarning BEAT_FAILED = new RareWarning(LOG);
    private static final Script HEARTBEAT = Script.load(Fleet.class, "heartbeat.lua");
    static final String REPORTS = "elysion:{fleet}:reports";
    static final String STORES = "elysion:{fleet}:stores";
    static final String NODES = "elysion:{fleet}:nodes";
    static final String SERVES_CLIENTS = "command:";
    private static final List<String> KEYS = List.of(NODES, STORES, "elysion:{fleet}:doubt", REPORTS);
    private static final Duration BEAT_EVERY = Duration.ofSeconds(2);
    static final Duration NODE_LIFETIME = Duration.ofSeconds(15);

    /** How long the fleet remembers a node that fell silent. {@code heartbeat.lua} has the same value. */
    private static final Duration DOUBT_LIFETIME = Duration.ofHours(1);

    private static final Duration ROLL_CALL_PAUSE = Duration.ofMillis(100);

    /** Times are Redis's, in milliseconds. {@code doubtedAt} is 0 while there is no doubt. */
    private record Beat(long at, long allHeardAt, long doubtedAt) {}

    /** The stores of this node and of the fleet differ. */
    public static final class OtherStoreException extends RuntimeException {
        OtherStoreException(String message) {
            super(message);
        }
    }

    private final Redis redis;
    private final Schedule schedule;
    private final String node;
    private final Map<Namespace, String> stores;
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().daemon().name("heartbeat").factory());

    private final AtomicBoolean hasDoubtToRaise = new AtomicBoolean();
    private volatile Beat last = new Beat(0, 0, 0);
    private final Attendance attendance = new Attendance();
    private volatile @Nullable Supplier<NodeReport> reporter;
    private volatile boolean othersServeClients;
    private volatile boolean agreesOnStores = true;

    /** @param stores the identity of this node's store for each namespace that it serves */
    public Fleet(Redis redis, Schedule schedule, boolean servesClients, Map<Namespace, String> stores) {
        this.redis = redis;
        this.schedule = schedule;
        this.node = (servesClients ? SERVES_CLIENTS : "projection:") + UUID.randomUUID();
        this.stores = stores;
    }

    /** @throws OtherStoreException if running nodes, or edits not yet saved, belong to another store */
    @SuppressWarnings("FutureReturnValueIgnored")
    public void join() {
        try {
            beat();
        } catch (RedisUnavailableException e) {
            LOG.atWarn().addKeyValue("reason", e.getMessage()).log("Starting without Redis");
            // Nothing is known of other nodes, so assume that there are some.
            othersServeClients = true;
        }
        timer.scheduleWithFixedDelay(
                this::keepBeating, BEAT_EVERY.toMillis(), BEAT_EVERY.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** From now on, each heartbeat carries a report. The first goes out at once. */
    public void reportWith(Supplier<NodeReport> reporter) {
        this.reporter = reporter;
        timer.execute(this::keepBeating);
    }

    /** This node's id, which is new at each start. */
    public String node() {
        return node;
    }

    public Attendance attendance() {
        return attendance;
    }

    /** Whether other nodes served clients when Redis last answered. */
    public boolean othersServeClients() {
        return othersServeClients;
    }

    /** False on a node that started without Redis and then found it in use for another store. It must not project. */
    public boolean agreesOnStores() {
        return agreesOnStores && last.at() > 0;
    }

    /** The store may hold something that the log never saw. The fleet learns of it with the next heartbeat. */
    public void raiseDoubt() {
        hasDoubtToRaise.set(true);
    }

    /**
     * How long ago, within the last hour, Redis lost data or a node lost Redis. Such a node serves boards without a
     * lease, and saves them behind the log's back.
     */
    public Optional<Duration> inDoubtFor() {
        Beat beat = last;
        return beat.doubtedAt() == 0 ? Optional.empty() : Optional.of(Duration.ofMillis(beat.at() - beat.doubtedAt()));
    }

    /** When the present doubt is over at the latest, unless there is a new cause for it. */
    public Optional<Instant> inDoubtUntil() {
        long doubtedAt = last.doubtedAt();
        return doubtedAt == 0
                ? Optional.empty()
                : Optional.of(
                        Instant.ofEpochMilli(doubtedAt).plus(NODE_LIFETIME).plus(DOUBT_LIFETIME));
    }

    /** Blocks until every node that serves clients has reached Redis since the call, or the fleet is in doubt. */
    public boolean answersRollCall() {
        Beat first = beat();
        for (Beat latest = first; latest.doubtedAt() == 0; latest = beat()) {
            if (latest.allHeardAt() >= first.at()) {
                return true;
            }
            LockSupport.parkNanos(ROLL_CALL_PAUSE.toNanos());
        }
        return false;
    }

    private void keepBeating() {
        try {
            beat();
            attendance.publish(redis, node, DOUBT_LIFETIME);
        } catch (OtherStoreException e) {
            attendance.startOver();
            OTHER_STORE.next().log(e.getMessage());
        } catch (RedisUnavailableException e) {
            attendance.startOver();
            LOG.atDebug().addKeyValue("reason", e.getMessage()).log("Missed a heartbeat");
        } catch (RuntimeException e) {
            attendance.startOver();
            raiseDoubt();
            BEAT_FAILED.next().setCause(e).log("A heartbeat failed, and is tried again");
        }
    }

    private synchronized Beat beat() {
        Reply reply = heartbeat(false);
        if (reply.text(0).equals("differs") && !hasUnsavedBoards()) {
            reply = heartbeat(true);
        }
        agreesOnStores = reply.text(0).equals("registered");
        if (!agreesOnStores) {
            throw new OtherStoreException("Nodes that share a Redis must share a store, but this node uses "
                    + reply.text(1) + " while "
                    + (reply.text(0).equals("differs")
                            ? "the unsaved edits in this Redis belong to "
                            : "nodes that ran within the last " + NODE_LIFETIME.toSeconds() + " s use ")
                    + reply.text(2) + ". Give this node that store, or a Redis of its own.");
        }
        othersServeClients = reply.number(1) > 0;
        last = new Beat(reply.number(2), reply.number(3), reply.number(4));
        return last;
    }

    private Reply heartbeat(boolean mayReplaceStores) {
        Supplier<NodeReport> reports = reporter;
        String report = reports == null ? "" : JsonMapper.shared().writeValueAsString(reports.get());
        List<Object> arguments = new ArrayList<>(List.of(
                node, NODE_LIFETIME.toMillis(), last.at(), mayReplaceStores, hasDoubtToRaise.getAndSet(false), report));
        stores.forEach((namespace, identity) -> Collections.addAll(arguments, namespace.label(), identity));
        try {
            return Redis.await(redis.run(HEARTBEAT, KEYS, arguments));
        } catch (RedisUnavailableException e) {
            raiseDoubt();
            throw e;
        }
    }

    private boolean hasUnsavedBoards() {
        return Redis.await(schedule.behind()).stream()
                .anyMatch(behind -> stores.containsKey(behind.board().namespace()));
    }

    @Override
    public void close() {
        timer.close();
        if (hasDoubtToRaise.get()) {
            // Falling silent raises it, even if Redis cannot be reached now.
            return;
        }
        redis.call(commands -> commands.hdel(REPORTS, node))
                .thenCompose(removed -> redis.call(commands -> commands.zrem(NODES, node.getBytes(UTF_8))))
                .thenCompose(removed -> redis.call(commands -> commands.del(Attendance.keyOf(node))))
                .exceptionally(failure -> 0L)
                .join();
    }
}
