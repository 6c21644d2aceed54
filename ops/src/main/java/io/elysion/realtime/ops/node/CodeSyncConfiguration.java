package io.elysion.realtime.ops.node;

import io.elysion.realtime.command.board.Boards;
import io.elysion.realtime.command.codesync.CodeSyncEndpoint;
import io.elysion.realtime.command.codesync.RoomType;
import io.elysion.realtime.command.codesync.Rooms;
import io.elysion.realtime.command.session.RefusedUpdates;
import io.elysion.realtime.command.socket.Sockets;
import io.elysion.realtime.ops.http.RoomCount;
import io.elysion.realtime.ops.settings.CodeSyncSettings;
import io.elysion.realtime.ops.settings.Settings;
import io.elysion.realtime.shared.codesync.RoomLayout;
import io.elysion.realtime.shared.redis.Redis;
import io.elysion.realtime.shared.runtime.Scheduler;
import io.micrometer.core.instrument.MeterRegistry;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;

/** The endpoint {@code /rooms}. */
@Configuration(proxyBeanMethods = false)
@Conditional(CodeSyncConfiguration.IsOn.class)
class CodeSyncConfiguration {
    private final CodeSyncSettings settings;

    CodeSyncConfiguration(Settings node) {
        this.settings = node.codeSync().orElseThrow();
    }

    @Bean(initMethod = "startHeartbeat")
    Rooms rooms(Boards boards, DocumentTypes types, Redis redis, Scheduler scheduler, MeterRegistry registry) {
        return new Rooms(
                boards,
                (RoomType) types.of(RoomLayout.NAMESPACE),
                settings.limits(),
                redis,
                scheduler,
                new RefusedUpdates(registry));
    }

    @Bean
    CodeSyncEndpoint codeSyncEndpoint(Sockets sockets, Rooms rooms) {
        return new CodeSyncEndpoint(sockets, settings.allowedOrigins(), rooms);
    }

    @Bean
    RoomCount roomCount(Boards boards) {
        return () -> Math.toIntExact(boards.count(RoomLayout.NAMESPACE));
    }

    static final class IsOn implements SettingsCondition {
        @Override
        public boolean holdsFor(Settings settings) {
            return settings.role().runsCommandSide() && settings.codeSync().isPresent();
        }
    }
}
