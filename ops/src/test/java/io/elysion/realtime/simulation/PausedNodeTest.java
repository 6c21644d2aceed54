package io.elysion.realtime.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class PausedNodeTest extends Stepped {
    @Test
    void aNodeThatIsPausedWhileItReplacesItsConnectionKeepsItsLog() {
        SimulatedNode node = startNode("node");
        Client ann = join("ann", node);
        Client bob = join("bob", node);

        for (int round = 0; round < 10; round++) {
            node.run.link.disconnect();
            int edit = ann.edit();
            pass(Duration.ofMillis(20));
            inject(Fault.NODE_PAUSED, node, Duration.ofSeconds(5));
            until(() -> bob.edits().contains(edit));
        }

        assertThat(world.judge.counts).doesNotContainKey("shown without the log");
    }
}
