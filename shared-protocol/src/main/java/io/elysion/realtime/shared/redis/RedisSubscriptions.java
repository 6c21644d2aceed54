package io.elysion.realtime.shared.redis;

import io.elysion.realtime.shared.log.Keys;
import io.elysion.realtime.shared.log.Subscriptions;
import io.elysion.realtime.shared.runtime.Loop;
import io.elysion.realtime.shared.runtime.ThreadScheduler;
import io.lettuce.core.RedisURI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Gives each subscription to the connection that can carry it. One carries all, except in a Cluster: there a sharded
 * channel is subscribed to on its shard's master, and moves when that changes.
 */
final class RedisSubscriptions implements Subscriptions {
    private static final Duration FOLLOW_EVERY = Duration.ofMillis(500);

    private final Connector connector;
    private final HeldWrites held;
    private final Subscriber anyServer;
    private final Loop follower = Loop.every(FOLLOW_EVERY, new ThreadScheduler(), "redis-masters", this::followMasters);
    /** Only the follower changes it. */
    private final Map<RedisURI, Subscriber> masters = new HashMap<>();
    /** By shard. Empty unless Redis is known to be a Cluster. */
    private volatile Map<Integer, Subscriber> ofShards = Map.of();

    RedisSubscriptions(Connector connector, HeldWrites held) {
        this.connector = connector;
        this.held = held;
        this.anyServer = new Subscriber(connector::subscriptions, held);
    }

    void start() {
        anyServer.start();
        followMasters();
        follower.startAfter(FOLLOW_EVERY);
    }

    @Override
    public synchronized void subscribe(String channel, Listener listener) {
        carrierOf(channel).subscribe(channel, listener);
    }

    @Override
    public synchronized void unsubscribe(String channel, Listener listener) {
        carrierOf(channel).unsubscribe(channel, listener);
    }

    @Override
    public boolean isConnected(String channel) {
        return carrierOf(channel).isConnected();
    }

    boolean listensTo(String channel) {
        return carrierOf(channel).listensTo(channel);
    }

    private Subscriber carrierOf(String channel) {
        return Keys.isSharded(channel) ? ofShards.getOrDefault(Keys.shardOf(channel), anyServer) : anyServer;
    }

    private void followMasters() {
        Map<Integer, Subscriber> wanted = new HashMap<>();
        connector
                .masters()
                .forEach((shard, master) -> wanted.put(shard, masters.computeIfAbsent(master, this::connect)));
        if (!wanted.equals(ofShards)) {
            moveSubscriptions(wanted);
            List<Subscriber> unused = new ArrayList<>(masters.values());
            unused.removeAll(wanted.values());
            masters.values().removeAll(unused);
            unused.forEach(Subscriber::close);
        }
    }

    private Subscriber connect(RedisURI master) {
        Subscriber subscriber = new Subscriber(() -> connector.subscriptionsOn(master), held);
        subscriber.start();
        return subscriber;
    }

    private synchronized void moveSubscriptions(Map<Integer, Subscriber> wanted) {
        ofShards = wanted;
        for (Subscriber from : all()) {
            from.forEach((channel, listener) -> {
                Subscriber to = carrierOf(channel);
                if (!to.equals(from)) {
                    from.unsubscribe(channel, listener);
                    to.subscribe(channel, listener);
                }
            });
        }
    }

    private List<Subscriber> all() {
        List<Subscriber> all = new ArrayList<>(masters.values());
        all.add(anyServer);
        return all;
    }

    void close() {
        follower.closeAndWait();
        all().forEach(Subscriber::close);
    }
}
