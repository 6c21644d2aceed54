package io.elysion.realtime.ops.node;

import io.elysion.realtime.command.elysion.ElysionBoards;
import io.elysion.realtime.ops.settings.Settings;
import io.elysion.realtime.ops.settings.StartRefusedException;
import io.elysion.realtime.ops.settings.StoreSettings;
import io.elysion.realtime.projection.codesync.SupabaseStore;
import io.elysion.realtime.projection.elysion.HttpDocumentStore;
import io.elysion.realtime.projection.store.DocumentStore;
import io.elysion.realtime.projection.store.GuardedStore;
import io.elysion.realtime.projection.store.Storage;
import io.elysion.realtime.projection.store.Storages;
import io.elysion.realtime.projection.store.sql.SqlDocumentStore;
import io.elysion.realtime.shared.board.Namespace;
import io.elysion.realtime.shared.codesync.Supabase;
import io.elysion.realtime.shared.elysion.BackendClient;
import io.elysion.realtime.shared.port.StoreException;
import io.elysion.realtime.shared.runtime.Scheduler;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** The stores that the settings name, with their connections. */
public final class OpenStores implements AutoCloseable {
    private final Map<Namespace, Storage> storages = new EnumMap<>(Namespace.class);
    private final List<Runnable> closers = new ArrayList<>();

    public OpenStores(Settings settings, Scheduler scheduler, MeterRegistry registry) {
        settings.elysion().ifPresent(elysion -> {
            GuardedStore store = new GuardedStore(open(elysion.store()), scheduler, registry);
            storages.put(
                    Namespace.ELYSION, new Storage(store, ElysionBoards.GENERATION, elysion.compactThresholdBytes()));
            // Whether or not this node has that door: a projection node saves what the others log.
            storages.put(Namespace.PLAIN, new Storage(store, null, 0));
        });
        settings.codeSync().ifPresent(codeSync -> {
            SupabaseStore store = new SupabaseStore(
                    new Supabase(codeSync.supabase(), codeSync.serverKey().value()), InstantSource.system());
            closers.add(store::close);
            storages.put(Namespace.CODESYNC, new Storage(new GuardedStore(store, scheduler, registry), null, 0));
        });
    }

    public Storages storages() {
        return new Storages(storages);
    }

    private DocumentStore open(StoreSettings settings) {
        return switch (settings) {
            case StoreSettings.Http http -> {
                BackendClient backend =
                        new BackendClient(http.backend(), http.secret().value(), InstantSource.system());
                closers.add(backend::close);
                yield new HttpDocumentStore(backend);
            }
            case StoreSettings.Sql sql -> {
                try {
                    SqlDocumentStore store = SqlDocumentStore.open(sql.url());
                    closers.add(store::close);
                    yield store;
                } catch (StoreException e) {
                    throw new StartRefusedException("DATABASE_URL: " + e.getMessage());
                }
            }
        };
    }

    @Override
    public void close() {
        closers.forEach(Runnable::run);
    }
}
