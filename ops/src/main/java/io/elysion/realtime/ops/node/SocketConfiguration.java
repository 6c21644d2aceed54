package io.elysion.realtime.ops.node;

import io.elysion.realtime.command.socket.Sockets;
import io.elysion.realtime.ops.settings.Settings;
import io.elysion.realtime.shared.limit.Buffers;
import io.elysion.realtime.shared.limit.MemoryBudget;
import io.elysion.realtime.shared.runtime.Scheduler;
import io.micrometer.core.instrument.MeterRegistry;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The WebSocket transport, which every endpoint shares. */
@Configuration(proxyBeanMethods = false)
class SocketConfiguration {
    @Bean
    Buffers incomingMessages(Settings settings, MemoryBudget memory) {
        return memory.buffers(settings.limits().bufferBytes());
    }

    @Bean
    Sockets sockets(Settings settings, Buffers incoming, MemoryBudget memory, MeterRegistry registry) {
        return new Sockets(
                incoming,
                memory.buffers(settings.limits().bufferBytes()),
                settings.limits().sockets(),
                settings.pingInterval(),
                System::nanoTime,
                registry);
    }

    @Bean
    SocketsLifecycle socketsLifecycle(Sockets sockets, Scheduler scheduler) {
        return new SocketsLifecycle(sockets, scheduler);
    }
}
