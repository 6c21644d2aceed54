package io.elysion.realtime.shared.redis;

import io.elysion.realtime.shared.log.Subscriptions;
import io.lettuce.core.pubsub.RedisPubSubAdapter;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Subscribes again on each new connection. A command that fails here fails the connection too, so no result is read. */
final class RedisSubscriptions implements Subscriptions {

    private final Map<String, Listener> listeners = new ConcurrentHashMap<>();
    private final WatchedConnection<StatefulRedisPubSubConnection<String, byte[]>> connection;

    RedisSubscriptions(Supplier<StatefulRedisPubSubConnection<String, byte[]>> connect) {
        connection = new WatchedConnection<>(
                "subscriptions", connect, pubSub -> pubSub.async().ping(), this::resubscribe);
    }

    @Override
    public boolean isConnected() {
        return connection.current() != null;
    }

    void start() {
        connection.start();
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored")
    public synchronized void subscribe(String channel, Listener listener) {
        listeners.put(channel, listener);
        StatefulRedisPubSubConnection<String, byte[]> pubSub = connection.current();
        if (pubSub != null) {
            pubSub.async().subscribe(channel);
        }
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored")
    public synchronized void unsubscribe(String channel, Listener listener) {
        StatefulRedisPubSubConnection<String, byte[]> pubSub = connection.current();
        if (listeners.remove(channel, listener) && pubSub != null) {
            pubSub.async().unsubscribe(channel);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private synchronized void resubscribe(StatefulRedisPubSubConnection<String, byte[]> pubSub) {
        pubSub.addListener(new RedisPubSubAdapter<>() {
            @Override
            public void subscribed(String channel, long count) {
                Listener listener = listeners.get(channel);
                if (listener != null) {
                    listener.subscribed();
                }
            }

            @Override
            public void message(String channel, byte[] message) {
                Listener listener = listeners.get(channel);
                if (listener != null) {
                    listener.message(message);
                }
            }
        });
        if (!listeners.isEmpty()) {
            pubSub.async().subscribe(listeners.keySet().toArray(String[]::new));
        }
    }

    void close() {
        connection.close();
    }
}
