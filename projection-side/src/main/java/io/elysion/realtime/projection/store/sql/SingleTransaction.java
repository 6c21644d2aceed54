package io.elysion.realtime.projection.store.sql;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.util.Set;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Keeps Flyway, which opens several connections and commits as it goes, inside its caller's transaction. */
final class SingleTransaction {
    private static final Set<String> LEFT_TO_THE_CALLER = Set.of("setAutoCommit", "commit", "rollback", "close");

    private SingleTransaction() {}

    /** A data source whose every connection is this one, and cannot end its transaction. */
    static DataSource of(DataSource source, Connection connection) {
        Connection shared = proxy(
                Connection.class,
                (self, method, arguments) ->
                        LEFT_TO_THE_CALLER.contains(method.getName()) ? null : call(connection, method, arguments));
        return proxy(
                DataSource.class,
                (self, method, arguments) ->
                        method.getName().equals("getConnection") ? shared : call(source, method, arguments));
    }

    private static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(
                Proxy.newProxyInstance(SingleTransaction.class.getClassLoader(), new Class<?>[] {type}, handler));
    }

    private static @Nullable Object call(Object target, Method method, Object[] arguments) throws Throwable {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw e.getTargetException();
        }
    }
}
