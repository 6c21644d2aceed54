package io.elysion.realtime.shared.redis;

import io.elysion.realtime.shared.log.Keys;
import io.elysion.realtime.shared.log.Subscriptions.Listener;
import io.lettuce.core.pubsub.RedisPubSubAdapter;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/** The subscriptions of one connection. It makes them again on each new connection, and when a server drops one. */
final class Subscriber {
    private final Map<String, Listener> listeners = new ConcurrentHashMap<>();
    /** The channels that the server has not confirmed, or has ended since, as it does when their slot moves. */
    private final Set<String> inactive = ConcurrentHashMap.newKeySet();

    private final WatchedConnection<StatefulRedisPubSubConnection<String, byte[]>> connection;

    private final HeldWrites held;
    private final Runnable flush = this::flush;

    Subscriber(Supplier<StatefulRedisPubSubConnection<String, byte[]>> connect, HeldWrites held) {
        this.held = held;
        connection = new WatchedConnection<>("subscriptions", connect, this::ping, this::resubscribe);
    }

    void start() {
        connection.start();
    }

    boolean isConnected() {
        return connection.current() != null;
    }

    boolean listensTo(String channel) {
        return isConnected() && listeners.containsKey(channel) && !inactive.contains(channel);
    }

    void forEach(BiConsumer<String, Listener> action) {
        listeners.forEach(action);
    }

    synchronized void subscribe(String channel, Listener listener) {
        inactive.add(channel);
        listeners.put(channel, listener);
        StatefulRedisPubSubConnection<String, byte[]> pubSub = connection.current();
        if (pubSub != null) {
            request(pubSub, channel);
            held.flushUnlessHolding(flush);
        }
    }

    synchronized void unsubscribe(String channel, Listener listener) {
        if (listeners.remove(channel, listener)) {
            inactive.remove(channel);
            StatefulRedisPubSubConnection<String, byte[]> pubSub = connection.current();
            if (pubSub != null) {
                var unused = Keys.isSharded(channel)
                        ? pubSub.async().sunsubscribe(channel)
                        : pubSub.async().unsubscribe(channel);
                held.flushUnlessHolding(flush);
            }
        }
    }

    /** A request that fails leaves the channel inactive, so its result is not read. */
    private static void request(StatefulRedisPubSubConnection<String, byte[]> pubSub, String channel) {
        var unused = Keys.isSharded(channel)
                ? pubSub.async().ssubscribe(channel)
                : pubSub.async().subscribe(channel);
    }

    private synchronized Future<?> ping(StatefulRedisPubSubConnection<String, byte[]> pubSub) {
        if (pubSub.equals(connection.current())) {
            requestInactive(pubSub);
        }
        Future<?> pong = pubSub.async().ping();
        pubSub.flushCommands();
        return pong;
    }

    private synchronized void flush() {
        StatefulRedisPubSubConnection<String, byte[]> pubSub = connection.current();
        if (pubSub != null) {
            pubSub.flushCommands();
        }
    }

    private synchronized void resubscribe(StatefulRedisPubSubConnection<String, byte[]> pubSub) {
        pubSub.addListener(new Events());
        inactive.addAll(listeners.keySet());
        requestInactive(pubSub);
        pubSub.flushCommands();
    }

    private void requestInactive(StatefulRedisPubSubConnection<String, byte[]> pubSub) {
        inactive.retainAll(listeners.keySet());
        inactive.forEach(channel -> request(pubSub, channel));
    }

    void close() {
        connection.close();
    }

    private final class Events extends RedisPubSubAdapter<String, byte[]> {
        @Override
        public void subscribed(String channel, long count) {
            inactive.remove(channel);
            Listener listener = listeners.get(channel);
            if (listener != null) {
                listener.subscribed();
            }
        }

        @Override
        public void unsubscribed(String channel, long count) {
            if (listeners.containsKey(channel)) {
                inactive.add(channel);
            }
        }

        @Override
        public void message(String channel, byte[] message) {
            Listener listener = listeners.get(channel);
            if (listener != null) {
                listener.message(message);
            }
        }

        @Override
        public void ssubscribed(String channel, long count) {
            subscribed(channel, count);
        }

        @Override
        public void sunsubscribed(String channel, long count) {
            unsubscribed(channel, count);
        }

        @Override
        public void smessage(String channel, byte[] message) {
            message(channel, message);
        }
    }
}
