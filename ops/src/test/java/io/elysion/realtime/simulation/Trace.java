package io.elysion.realtime.simulation;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;

/** All that happened in one run, as lines that a person can read. It holds no random id, so equal runs hash alike. */
final class Trace {
    private final EventLoop loop;
    private final List<String> lines = new ArrayList<>();

    Trace(EventLoop loop) {
        this.loop = loop;
    }

    void add(String event) {
        lines.add(BigDecimal.valueOf(loop.nanos() / 1000, 6) + " " + event);
    }

    List<String> lines() {
        return lines;
    }
}
