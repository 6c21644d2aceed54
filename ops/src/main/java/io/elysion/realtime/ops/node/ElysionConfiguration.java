package io.elysion.realtime.ops.node;

import io.elysion.realtime.command.board.Boards;
import io.elysion.realtime.command.document.BoardHandle;
import io.elysion.realtime.command.document.BoardPolicy;
import io.elysion.realtime.command.document.DocumentType;
import io.elysion.realtime.command.elysion.BackendRoutes;
import io.elysion.realtime.command.elysion.ElysionBoards;
import io.elysion.realtime.command.elysion.ElysionEndpoint;
import io.elysion.realtime.command.elysion.Membership;
import io.elysion.realtime.command.elysion.SizeLimits;
import io.elysion.realtime.command.plain.DocumentRoutes;
import io.elysion.realtime.command.plain.PlainBoards;
import io.elysion.realtime.command.plain.PlainEndpoint;
import io.elysion.realtime.command.session.RefusedUpdates;
import io.elysion.realtime.command.socket.ByteBudget;
import io.elysion.realtime.command.socket.Sockets;
import io.elysion.realtime.command.token.BackendTokens;
import io.elysion.realtime.command.token.BoardTokens;
import io.elysion.realtime.ops.settings.ElysionSettings;
import io.elysion.realtime.ops.settings.Settings;
import io.elysion.realtime.ops.settings.StoreSettings;
import io.elysion.realtime.shared.board.SaveTiming;
import io.elysion.realtime.shared.elysion.BackendClient;
import io.elysion.realtime.shared.limit.MemoryBudget;
import io.elysion.realtime.shared.redis.Redis;
import io.elysion.realtime.shared.runtime.Scheduler;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.InstantSource;
import java.util.Optional;
import java.util.function.Function;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;

/** The doors {@code /yjs} and {@code /docs}, which share their tokens and limits, and the backend's routes. */
@Configuration(proxyBeanMethods = false)
@Conditional(ElysionConfiguration.IsOn.class)
class ElysionConfiguration {
    private final InstantSource clock = InstantSource.system();
    private final ElysionSettings settings;
    private final Redis redis;
    private final BoardTokens tokens;
    private final RefusedUpdates refused;
    private final Function<String, BoardHandle> elysionBoards;
    private final Function<String, BoardHandle> plainDocuments;

    ElysionConfiguration(Settings node, Boards boards, Redis redis, MeterRegistry registry) {
        this.settings = node.elysion().orElseThrow();
        this.redis = redis;
        this.tokens = new BoardTokens(settings.tokenSecret().value(), redis, clock);
        this.refused = new RefusedUpdates(registry);
        DocumentType elysion = new ElysionBoards(policyOf(node, settings.compactThresholdBytes()));
        DocumentType plain = new PlainBoards(policyOf(node, 0));
        this.elysionBoards = name -> boards.handle(elysion, name);
        this.plainDocuments = name -> boards.handle(plain, name);
    }

    private static BoardPolicy policyOf(Settings node, long compactAboveBytes) {
        ElysionSettings settings = node.elysion().orElseThrow();
        return new BoardPolicy(
                new SaveTiming(settings.saveDebounce(), settings.saveMaxWait()),
                settings.evictAfter(),
                settings.maxDocumentBytes(),
                node.maxUnsavedLogBytes(),
                compactAboveBytes);
    }

    @Bean
    @Conditional(HasBackend.class)
    BackendClient businessBackend() {
        StoreSettings.Http http = (StoreSettings.Http) settings.store();
        return new BackendClient(http.backend(), http.secret().value(), clock);
    }

    @Bean
    Membership elysionMembership(Optional<BackendClient> backend, Scheduler scheduler) {
        return backend.map(client -> Membership.recheckedBy(client, settings.membershipRecheck(), scheduler))
                .orElseGet(() -> Membership.expiringAfter(settings.socketMaxAge()));
    }

    @Bean
    ElysionEndpoint elysionDoor(Sockets sockets, Membership membership) {
        SizeLimits limits = new SizeLimits(settings.maxUpdateBytes(), settings.maxDocumentBytes(), redis, refused);
        return new ElysionEndpoint(sockets, tokens, elysionBoards, membership, limits);
    }

    @Bean
    @Conditional(TakesBackendCalls.class)
    BackendRoutes backendRoutes(Optional<BackendClient> backend, MemoryBudget memory) {
        BackendTokens backendTokens =
                new BackendTokens(settings.internalSecret().orElseThrow().value(), clock);
        return new BackendRoutes(backendTokens, elysionBoards, backend.orElse(null), memory, clock);
    }

    @Bean
    @Conditional(HasPlainDocuments.class)
    PlainEndpoint plainDoor(Sockets sockets) {
        return new PlainEndpoint(
                sockets, tokens, plainDocuments, settings.maxDocumentBytes(), settings.socketMaxAge(), refused);
    }

    @Bean
    @Conditional(HasPlainDocuments.class)
    DocumentRoutes documentRoutes(ByteBudget budget) {
        return new DocumentRoutes(tokens, plainDocuments, budget, refused);
    }

    static final class IsOn implements SettingsCondition {
        @Override
        public boolean holdsFor(Settings settings) {
            return settings.role().runsCommandSide() && settings.elysion().isPresent();
        }
    }

    static final class HasBackend implements SettingsCondition {
        @Override
        public boolean holdsFor(Settings settings) {
            return settings.elysion().orElseThrow().store() instanceof StoreSettings.Http;
        }
    }

    static final class TakesBackendCalls implements SettingsCondition {
        @Override
        public boolean holdsFor(Settings settings) {
            return settings.elysion().orElseThrow().internalSecret().isPresent();
        }
    }

    static final class HasPlainDocuments implements SettingsCondition {
        @Override
        public boolean holdsFor(Settings settings) {
            return settings.elysion().orElseThrow().plainDocs();
        }
    }
}
