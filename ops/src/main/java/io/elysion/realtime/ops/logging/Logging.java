package io.elysion.realtime.ops.logging;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.UnsynchronizedAppenderBase;
import io.elysion.realtime.ops.settings.LogSettings;
import java.io.PrintStream;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.Marker;
import org.slf4j.MarkerFactory;
import org.slf4j.bridge.SLF4JBridgeHandler;

/** The process's logging. Closing it sends the lines that still wait for export. */
public final class Logging implements AutoCloseable {

    /**
     * These quote addresses, headers or raw buffers even in warnings. What matters of it is logged by us: a request that
     * failed, a socket that ended, a start that failed.
     */
    private static final List<String> SILENCED =
            List.of("org.eclipse.jetty", "org.springframework.web", "org.springframework.boot");

    /**
     * Marks an error after which the process ends. SLF4J has no such level. This constant comes last, because making it
     * may start Logback, which calls {@link #route}.
     */
    public static final Marker FATAL = MarkerFactory.getMarker("FATAL");

    private final Optional<OtlpExport> export;

    private Logging(Optional<OtlpExport> export) {
        this.export = export;
    }

    public static Logging start(LogSettings settings) {
        return start(settings, System.out);
    }

    static Logging start(LogSettings settings, PrintStream out) {
        Optional<OtlpExport> export = settings.export().map(target -> new OtlpExport(target));
        Consumer<LogLine> print = printer(settings.format(), out);
        route((LoggerContext) LoggerFactory.getILoggerFactory(), settings.level(), line -> {
            print.accept(line);
            export.ifPresent(target -> target.send(line));
        });
        SLF4JBridgeHandler.removeHandlersForRootLogger();
        SLF4JBridgeHandler.install();
        return new Logging(export);
    }

    /** For a command that reports every failure in its own words, where a library would add a stack trace. */
    public static void silenceLibraries() {
        ((LoggerContext) LoggerFactory.getILoggerFactory())
                .getLogger(Logger.ROOT_LOGGER_NAME)
                .setLevel(Level.OFF);
        SLF4JBridgeHandler.removeHandlersForRootLogger();
    }

    static Consumer<LogLine> printer(LogSettings.Format format, PrintStream out) {
        return line -> {
            String text = switch (format) {
                case JSON -> JsonFormat.format(line);
                case TEXT -> TextFormat.format(line);
            };
            out.writeBytes((text + "\n").getBytes(UTF_8));
        };
    }

    static void route(LoggerContext context, LogSettings.Level threshold, Consumer<LogLine> sink) {
        var appender = new UnsynchronizedAppenderBase<ILoggingEvent>() {
            @Override
            protected void append(ILoggingEvent event) {
                LogLine line = LogLine.of(event);
                if (line.level().compareTo(threshold) >= 0) {
                    sink.accept(line);
                }
            }
        };
        appender.setContext(context);
        appender.start();

        var root = context.getLogger(Logger.ROOT_LOGGER_NAME);
        root.detachAndStopAllAppenders();
        root.addAppender(appender);
        // LOG_LEVEL opens only our own loggers: below WARN, libraries print commands, headers and passwords.
        root.setLevel(Level.WARN);
        context.getLogger("io.elysion").setLevel(Level.toLevel(threshold.name(), Level.ERROR));
        SILENCED.forEach(name -> context.getLogger(name).setLevel(Level.OFF));
        context.getLogger("org.eclipse.jetty.util.thread").setLevel(Level.WARN);
    }

    @Override
    public void close() {
        export.ifPresent(target -> target.close());
    }
}
