package io.elysion.realtime.ops.cli;

import io.elysion.realtime.ops.dev.DevFolder;
import io.elysion.realtime.ops.dev.RunningDev;
import io.elysion.realtime.ops.inspect.Operator;
import io.elysion.realtime.ops.node.OpenStores;
import io.elysion.realtime.ops.settings.Settings;
import io.elysion.realtime.ops.settings.StartRefusedException;
import io.elysion.realtime.projection.store.Storages;
import io.elysion.realtime.shared.port.StoreException;
import io.elysion.realtime.shared.redis.Redis;
import io.elysion.realtime.shared.redislog.BoardScripts;
import io.elysion.realtime.shared.runtime.ThreadScheduler;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The Redis and the stores that the settings name, or those of a running {@code dev}. Stores open on first use. */
final class Deployment implements AutoCloseable {
    private final Map<String, String> variables;
    private final Redis redis;
    private final Operator operator;
    private @Nullable OpenStores stores;

    Deployment(Map<String, String> environment, Terminal terminal) {
        Optional<Map<String, String>> dev = RunningDev.variables(DevFolder.of(environment), environment);
        boolean namesRedis = !environment.getOrDefault("REDIS_URL", "").isBlank();
        if (namesRedis && dev.isPresent()) {
            terminal.note(
                    "Using REDIS_URL. To reach the running `elysion dev` instead, put REDIS_URL= before the command.");
        }
        variables = namesRedis ? environment : dev.orElse(environment);
        redis = Redis.open(Settings.redis(variables));
        // Only an edit sets a key's lifetime, and that runs with the node's settings.
        operator = new Operator(
                new BoardScripts(redis, Settings.SHORTEST_RETENTION), this::settings, this::storages, null);
    }

    Operator operator() {
        return operator;
    }

    private Settings settings() {
        try {
            return Settings.withoutTokens(variables);
        } catch (StartRefusedException e) {
            throw new StoreException("This needs the store, and so the settings of `serve`: " + e.getMessage(), e);
        }
    }

    private synchronized Storages storages() {
        if (stores == null) {
            stores = new OpenStores(settings(), new ThreadScheduler(), new SimpleMeterRegistry());
        }
        return stores.storages();
    }

    @Override
    public synchronized void close() {
        operator.close();
        if (stores != null) {
            stores.close();
        }
        redis.close();
    }
}
