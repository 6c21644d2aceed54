package io.elysion.realtime.shared.redis;

import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.Properties;

/**
 * Redis's memory and persistence.
 *
 * @param maxBytes 0 for no limit
 * @param lastWriteFailed whether its last write to disk did
 */
public record RedisState(
        String version,
        long usedBytes,
        long maxBytes,
        String evictionPolicy,
        boolean appendOnly,
        boolean lastWriteFailed) {

    static Properties factsIn(String info) {
        Properties facts = new Properties();
        try {
            facts.load(new StringReader(info));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return facts;
    }

    public static RedisState parse(String info) {
        Properties facts = factsIn(info);
        return new RedisState(
                facts.getProperty("valkey_version", facts.getProperty("redis_version", "")),
                Long.parseLong(facts.getProperty("used_memory", "0")),
                Long.parseLong(facts.getProperty("maxmemory", "0")),
                facts.getProperty("maxmemory_policy", "unknown"),
                "1".equals(facts.getProperty("aof_enabled")),
                "err".equals(facts.getProperty("aof_last_write_status"))
                        || "err".equals(facts.getProperty("rdb_last_bgsave_status")));
    }
}
