package io.elysion.realtime.shared.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.elysion.realtime.shared.log.Keys;
import io.elysion.realtime.shared.log.RedisUnavailableException;
import io.elysion.realtime.shared.log.Subscriptions;
import io.elysion.realtime.shared.log.WriteBatching;
import io.lettuce.core.RedisNoScriptException;
import io.lettuce.core.RedisReadOnlyException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulConnection;
import io.lettuce.core.cluster.api.StatefulRedisClusterConnection;
import io.lettuce.core.cluster.api.async.RedisClusterAsyncCommands;
import io.lettuce.core.output.NestedMultiOutput;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandKeyword;
import io.lettuce.core.protocol.CommandType;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * A node's way to Redis: one connection for commands and one for subscriptions. It opens without Redis too. Every
 * failure of a command is a {@link RedisUnavailableException}, and results arrive on Lettuce's threads.
 */
public final class Redis implements WriteBatching, AutoCloseable {
    /** A connection that was only cut is back well within this time. */
    private static final Duration RECONNECT_GRACE = Duration.ofSeconds(1);

    static final int MAX_UNANSWERED_COMMANDS = 100_000;

    private final Connector connector;
    private final WatchedConnection<StatefulConnection<String, byte[]>> commands;
    private final RedisSubscriptions subscriptions;
    private final AtomicInteger flushesWanted = new AtomicInteger();
    private final Semaphore unanswered = new Semaphore(MAX_UNANSWERED_COMMANDS);
    private final HeldWrites held = new HeldWrites();
    private final Runnable flush = this::flush;

    private Redis(RedisAddress address) {
        connector = new Connector(address);
        commands = new WatchedConnection<>("commands", connector::commands, this::ping, connection -> {});
        subscriptions = new RedisSubscriptions(connector, held);
    }

    public static Redis open(RedisURI server) {
        return open(new RedisAddress(List.of(server), null));
    }

    public static Redis open(RedisAddress address) {
        Redis redis = new Redis(address);
        redis.commands.start();
        redis.subscriptions.start();
        return redis;
    }

    public Subscriptions subscriptions() {
        return subscriptions;
    }

    /** Whether Redis counts this node among the channel's subscribers. */
    public boolean listensTo(String channel) {
        return subscriptions.listensTo(channel);
    }

    /** Answers with the number of subscribers that the server has passed it to. */
    public CompletableFuture<Long> publish(String channel, byte[] message) {
        return call(
                redis -> Keys.isSharded(channel) ? redis.spublish(channel, message) : redis.publish(channel, message));
    }

    /** Whether Redis has been away for longer than it takes to replace a connection. */
    public boolean isDown() {
        return commands.downFor().compareTo(RECONNECT_GRACE) > 0;
    }

    @Override
    public void holdCommands() {
        held.holdCommands();
    }

    @Override
    public void sendHeldCommands() {
        held.sendHeldCommands();
    }

    /** For commands that nobody waits for. They go with the next that are sent, at the latest with a PING. */
    public <T> CompletableFuture<T> withNextWrite(Supplier<CompletableFuture<T>> commands) {
        return held.leaveForNextWrite(commands);
    }

    /** It is never held: a new connection is not the current one yet, so nobody would send it later. */
    private Future<?> ping(StatefulConnection<String, byte[]> connection) {
        Future<?> pong = Connector.async(connection).ping();
        if (connection.equals(commands.current())) {
            flush();
        } else {
            connection.flushCommands();
        }
        return pong;
    }

    /** One thread at a time flushes for all, or commands could overtake each other. */
    private void flush() {
        if (flushesWanted.getAndIncrement() == 0) {
            for (int served = 1; served > 0; served = flushesWanted.addAndGet(-served)) {
                StatefulConnection<String, byte[]> connection = commands.current();
                if (connection != null) {
                    connection.flushCommands();
                }
            }
        }
    }

    /** In a Cluster, commands keep their order only if they name keys of one slot. */
    public boolean keepsOrder() {
        return !(commands.current() instanceof StatefulRedisClusterConnection);
    }

    /** @param command sends at once what it sends: nothing would flush a command that follows on a reply */
    public <T> CompletableFuture<T> call(
            Function<RedisClusterAsyncCommands<String, byte[]>, CompletionStage<T>> command) {
        StatefulConnection<String, byte[]> connection = commands.current();
        if (connection == null) {
            return CompletableFuture.failedFuture(
                    new RedisUnavailableException("Redis is unreachable", null, !commands.hasFailed()));
        }
        if (!unanswered.tryAcquire()) {
            return CompletableFuture.failedFuture(
                    new RedisUnavailableException("Too many commands are waiting for Redis", null, true));
        }
        CompletionStage<T> reply;
        try {
            reply = command.apply(Connector.async(connection));
        } catch (RuntimeException e) {
            unanswered.release();
            throw e;
        }
        held.flushUnlessHolding(flush);
        return reply.toCompletableFuture()
                .whenComplete((value, failure) -> unanswered.release())
                .exceptionally(failure -> {
                    if (rootOf(failure) instanceof RedisReadOnlyException) {
                        // The master has become a replica. A new connection finds its successor.
                        commands.replace();
                    }
                    throw new RedisUnavailableException(
                            "Redis failed: " + reasonOf(failure),
                            failure,
                            !connection.isOpen() && !commands.hasFailed());
                });
    }

    /** Runs a script. Arguments are byte arrays, or anything else as its text. */
    public CompletableFuture<ScriptReply> run(Script script, List<String> keys, List<?> arguments) {
        return run(CommandType.EVALSHA, script.sha(), keys, arguments)
                .exceptionallyCompose(failure -> rootOf(failure) instanceof RedisNoScriptException
                        ? run(CommandType.EVAL, script.source(), keys, arguments)
                        : CompletableFuture.failedFuture(failure))
                .thenApply(ScriptReply::new);
    }

    /** XRANGE, with the reply as a script would pass it on. */
    public CompletableFuture<ScriptReply> range(String stream, String from, String to, int count) {
        CommandArgs<String, byte[]> arguments = new CommandArgs<>(Connector.CODEC)
                .addKey(stream)
                .add(from)
                .add(to)
                .add(CommandKeyword.COUNT)
                .add(count);
        return call(redis -> redis.dispatch(CommandType.XRANGE, new NestedMultiOutput<>(Connector.CODEC), arguments))
                .thenApply(ScriptReply::new);
    }

    /** Plain bytes are the cheapest for Lettuce to write. Only the first key must be known as one, to find its master. */
    private CompletableFuture<List<Object>> run(CommandType type, String script, List<String> keys, List<?> arguments) {
        CommandArgs<String, byte[]> all = new CommandArgs<>(Connector.CODEC)
                .add(script.getBytes(UTF_8))
                .add(keys.size())
                .addKey(keys.getFirst());
        for (String key : keys.subList(1, keys.size())) {
            all.add(key.getBytes(UTF_8));
        }
        for (Object argument : arguments) {
            all.add(
                    argument instanceof byte[] bytes
                            ? bytes
                            : argument.toString().getBytes(UTF_8));
        }
        return call(redis -> redis.dispatch(type, new NestedMultiOutput<>(Connector.CODEC), all));
    }

    static String reasonOf(Throwable failure) {
        return Objects.requireNonNullElse(rootOf(failure).getMessage(), "no answer");
    }

    static Throwable rootOf(Throwable failure) {
        return failure.getCause() == null ? failure : rootOf(failure.getCause());
    }

    @Override
    public void close() {
        subscriptions.close();
        commands.close();
        connector.close();
    }
}
