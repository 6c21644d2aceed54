package io.elysion.realtime.ops.node;

import io.elysion.realtime.command.socket.ByteBudget;
import io.elysion.realtime.command.socket.Sockets;
import io.elysion.realtime.ops.settings.Settings;
import io.elysion.realtime.shared.runtime.Scheduler;
import io.micrometer.core.instrument.MeterRegistry;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The WebSocket transport, which every endpoint shares. */
@Configuration(proxyBeanMethods = false)
class SocketConfiguration {
    @Bean
    ByteBudget byteBudget(Settings settings) {
        return new ByteBudget(settings.limits().inboundBytes());
    }

    @Bean
    Sockets sockets(Settings settings, ByteBudget budget, MeterRegistry registry) {
        return new Sockets(budget, settings.limits().sockets(), settings.pingInterval(), System::nanoTime, registry);
    }

    @Bean
    SocketsLifecycle socketsLifecycle(Sockets sockets, Scheduler scheduler) {
        return new SocketsLifecycle(sockets, scheduler);
    }
}
