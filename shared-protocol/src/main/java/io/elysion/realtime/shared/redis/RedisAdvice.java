package io.elysion.realtime.shared.redis;

import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What in a Redis's configuration puts unsaved edits at risk. */
public final class RedisAdvice {
    private static final Logger LOG = LoggerFactory.getLogger(RedisAdvice.class);

    /** @param isSevere whether it loses edits even while Redis keeps running */
    public record Problem(boolean isSevere, String text) {}

    private RedisAdvice() {}

    /** Returns at once, and stays silent if Redis does not answer. */
    @SuppressWarnings("FutureReturnValueIgnored")
    public static void warnAbout(Redis redis) {
        redis.call(commands -> commands.info())
                .thenAccept(info -> problemsIn(info).forEach(problem -> LOG.warn(problem.text())));
    }

    public static List<Problem> problemsIn(String info) {
        Properties facts = RedisState.factsIn(info);
        List<Problem> problems = new ArrayList<>();
        if (facts.getProperty("redis_version", "").matches("[1-6]\\..*")) {
            problems.add(
                    new Problem(
                            true,
                            "Redis is older than 7.0 and cannot run the log's scripts, so every board is served without its log"));
        }
        if (!facts.getProperty("maxmemory_policy", "noeviction").equals("noeviction")) {
            problems.add(new Problem(true, "Redis may evict unsaved edits: set maxmemory-policy to noeviction"));
        }
        if (facts.getProperty("aof_enabled", "1").equals("0")) {
            problems.add(new Problem(false, "Redis forgets unsaved edits when it restarts: set appendonly to yes"));
        }
        return problems;
    }
}
