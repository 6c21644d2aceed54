package io.elysion.realtime.shared.redis;

import io.lettuce.core.RedisChannelHandler;
import io.lettuce.core.RedisConnectionStateListener;
import io.lettuce.core.api.StatefulConnection;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One connection, replaced whenever it closes. It sends PING, so that the {@link SilenceWatch} has an answer to wait for.
 *
 * <p>Lettuce's own reconnect would send unanswered commands again.
 */
final class WatchedConnection<C extends StatefulConnection<String, byte[]>> implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(WatchedConnection.class);
    private static final Duration PING_INTERVAL = Duration.ofMillis(500);
    private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(2);

    private final String purpose;
    private final Supplier<C> connect;
    private final Function<C, Future<?>> ping;
    private final Consumer<C> onConnected;
    private final CountDownLatch firstAttempt = new CountDownLatch(1);
    private final Thread watcher = Thread.ofPlatform().daemon().unstarted(this::watch);

    private volatile @Nullable C current;
    private volatile long lostAtNanos = System.nanoTime();
    private volatile CountDownLatch ending = new CountDownLatch(1);
    private volatile boolean closed;
    private volatile boolean outageReported;

    WatchedConnection(String purpose, Supplier<C> connect, Function<C, Future<?>> ping, Consumer<C> onConnected) {
        this.purpose = purpose;
        this.connect = connect;
        this.ping = ping;
        this.onConnected = onConnected;
    }

    /** Returns once the first attempt has connected or failed. */
    void start() {
        watcher.setName("redis-" + purpose);
        watcher.start();
        try {
            firstAttempt.await();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Nullable
    C current() {
        return current;
    }

    void replace() {
        ending.countDown();
    }

    /** Whether a PING or an attempt to connect has failed since the last connection was made. */
    boolean hasFailed() {
        return outageReported;
    }

    /** The time until the first attempt has failed says only how busy this node is, so until then this is zero. */
    Duration downFor() {
        return current != null || !outageReported ? Duration.ZERO : Duration.ofNanos(System.nanoTime() - lostAtNanos);
    }

    private void watch() {
        try {
            while (!closed) {
                long began = System.nanoTime();
                connectAndWatch();
                // A connection that lasted is replaced at once; one that fails straight away is not tried in a loop.
                Thread.sleep(PING_INTERVAL.minusNanos(System.nanoTime() - began));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void connectAndWatch() throws InterruptedException {
        try (C connection = connect.get()) {
            CountDownLatch disconnected = new CountDownLatch(1);
            ending = disconnected;
            connection.addListener(new RedisConnectionStateListener() {
                @Override
                public void onRedisDisconnected(RedisChannelHandler<?, ?> handler) {
                    disconnected.countDown();
                }
            });
            try {
                awaitPong(connection);
                connected(connection);
                while (!disconnected.await(PING_INTERVAL.toMillis(), TimeUnit.MILLISECONDS)) {
                    awaitPong(connection);
                }
            } finally {
                if (current != null) {
                    lostAtNanos = System.nanoTime();
                    current = null;
                }
            }
        } catch (ExecutionException | RuntimeException e) {
            reportOutage(e);
        } finally {
            firstAttempt.countDown();
        }
    }

    private void awaitPong(C connection) throws ExecutionException, InterruptedException {
        ping.apply(connection).get();
    }

    private void connected(C connection) {
        current = connection;
        onConnected.accept(connection);
        firstAttempt.countDown();
        if (outageReported) {
            outageReported = false;
            LOG.atInfo().addKeyValue("connection", purpose).log("Redis is reachable again");
        }
    }

    private void reportOutage(Exception failure) {
        if (!outageReported && !closed) {
            outageReported = true;
            LOG.atWarn()
                    .addKeyValue("connection", purpose)
                    .addKeyValue("reason", Redis.reasonOf(failure))
                    .log("Redis is unreachable");
        }
    }

    /** Waits for the watcher to close its connection. Otherwise the client's shutdown does so too, and Lettuce warns. */
    @Override
    public void close() {
        closed = true;
        watcher.interrupt();
        try {
            watcher.join(CLOSE_TIMEOUT.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
