package io.elysion.realtime.simulation;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;

/** Simulated time. Events run on the calling thread, in the order of their times, and all chance comes from one seed. */
final class EventLoop {
    private static final Instant START = Instant.parse("2027-01-01T00:00:00Z");

    private record Event(long at, long order, Runnable task) {}

    final SplittableRandom random;
    private final PriorityQueue<Event> events =
            new PriorityQueue<>(Comparator.comparingLong(Event::at).thenComparingLong(Event::order));
    private long now;
    private long order;

    EventLoop(long seed) {
        random = new SplittableRandom(seed);
    }

    long nanos() {
        return now;
    }

    Instant instant() {
        return START.plusNanos(now);
    }

    /** The task that is running takes this long, and holds up all others. */
    void spend(Duration time) {
        now += time.toNanos();
    }

    void after(Duration delay, Runnable task) {
        at(now + Math.max(0, delay.toNanos()), task);
    }

    void at(long nanos, Runnable task) {
        events.add(new Event(nanos, order++, task));
    }

    /** A random time, in milliseconds from {@code min} to {@code max}. */
    Duration between(double min, double max) {
        return Duration.ofNanos((long) (1e6 * random.nextDouble(min, max)));
    }

    boolean chance(double probability) {
        return random.nextDouble() < probability;
    }

    <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    void runFor(Duration time) {
        runUntil(() -> false, time);
    }

    /** Returns whether the condition came to hold. It is asked after every event. */
    boolean runUntil(BooleanSupplier condition, Duration limit) {
        long end = now + limit.toNanos();
        while (!condition.getAsBoolean()) {
            if (events.isEmpty() || events.peek().at() > end) {
                now = Math.max(now, end);
                return false;
            }
            Event next = events.remove();
            now = Math.max(now, next.at());
            next.task().run();
        }
        return true;
    }

    /** One direction of a connection: it delays what is sent, and keeps its order. */
    final class Wire {
        private long lastArrival;

        void send(Duration delay, Runnable arrival) {
            lastArrival = Math.max(lastArrival, now + delay.toNanos());
            at(lastArrival, arrival);
        }
    }
}
