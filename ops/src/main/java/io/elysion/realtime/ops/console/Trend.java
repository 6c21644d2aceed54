package io.elysion.realtime.ops.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.elysion.realtime.shared.fleet.FleetReports;
import io.elysion.realtime.shared.fleet.Member;
import io.elysion.realtime.shared.fleet.NodeReport;
import io.elysion.realtime.shared.log.Lag;
import io.elysion.realtime.shared.log.RedisUnavailableException;
import io.elysion.realtime.shared.log.SaveQueue;
import io.elysion.realtime.shared.redis.Redis;
import io.elysion.realtime.shared.redislog.BoardScripts;
import io.elysion.realtime.shared.runtime.Futures;
import io.elysion.realtime.shared.runtime.Loop;
import io.elysion.realtime.shared.runtime.Scheduler;
import io.lettuce.core.Range;
import io.lettuce.core.SetArgs;
import io.lettuce.core.XAddArgs;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.json.JsonMapper;

/** The fleet's last hour. It is kept in Redis, so every console shows the same, and whichever node is first samples.
 * That node also tidies the list of nodes. */
public final class Trend implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Trend.class);

    private static final String SAMPLES = "elysion:{fleet}:trend";
    private static final String TURN = "elysion:{fleet}:trend-turn";
    private static final Duration EVERY = Duration.ofSeconds(2);
    private static final int MAX_SAMPLES = 1800;

    /** @param at in milliseconds since 1970 */
    record Sample(long at, long unsaved, long oldestMs, int connections, double editsPerSecond) {}

    record Samples(long now, List<Sample> samples) {}

    private final Redis redis;
    private final SaveQueue saveQueue;
    private final FleetReports reports;
    private final Loop loop;

    public Trend(BoardScripts scripts, Scheduler scheduler) {
        this.loop = Loop.every(EVERY, scheduler, "trend", this::sampleIfFirst);
        this.redis = scripts.redis();
        this.saveQueue = scripts.ports().saveQueue();
        this.reports = new FleetReports(redis);
    }

    public void start() {
        loop.startAfter(EVERY);
    }

    private void sampleIfFirst() {
        try {
            SetArgs unlessTaken = SetArgs.Builder.nx().px(EVERY.minusMillis(100));
            if ("OK".equals(Futures.await(redis.call(commands -> commands.set(TURN, new byte[0], unlessTaken))))) {
                sample();
                Nodes.forgetRestarted(reports);
            }
        } catch (RedisUnavailableException e) {
            LOG.atDebug().addKeyValue("reason", e.getMessage()).log("Missed a sample");
        }
    }

    private void sample() {
        Lag lag = Lag.of(Futures.await(saveQueue.behind()));
        List<NodeReport> nodes =
                Nodes.read(reports).running().stream().map(Member::report).toList();
        byte[] json = JsonMapper.shared()
                .writeValueAsBytes(new Sample(
                        now(),
                        lag.entries(),
                        lag.oldestMs(),
                        nodes.stream().mapToInt(NodeReport::connections).sum(),
                        nodes.stream().mapToDouble(NodeReport::editsPerSecond).sum()));
        Futures.await(redis.call(
                commands -> commands.xadd(SAMPLES, XAddArgs.Builder.maxlen(MAX_SAMPLES), Map.of("json", json))));
    }

    Samples last(Duration span) {
        long now = now();
        Range<String> range = Range.create(Long.toString(now - span.toMillis()), "+");
        return new Samples(
                now,
                Futures.await(redis.call(commands -> commands.xrange(SAMPLES, range))).stream()
                        .map(entry ->
                                JsonMapper.shared().readValue(entry.getBody().get("json"), Sample.class))
                        .toList());
    }

    /** By Redis's clock, which all nodes share. */
    private long now() {
        List<byte[]> time = Futures.await(redis.call(commands -> commands.time()));
        return Long.parseLong(new String(time.get(0), UTF_8)) * 1000
                + Long.parseLong(new String(time.get(1), UTF_8)) / 1000;
    }

    @Override
    public void close() {
        loop.close();
    }
}
