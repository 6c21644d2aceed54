package io.elysion.realtime.shared.redis;

import io.lettuce.core.protocol.CommandHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * Closes a connection on which Redis owes an answer and sends nothing at all, which fails every command on it.
 *
 * <p>A timeout would also measure this node: how long its threads wait for a processor, and how many of its commands are
 * ahead. So this counts checks instead. They run on the thread that reads the socket, which reads between any two, and
 * a node that is starved or paused makes fewer of them.
 */
final class SilenceWatch extends ChannelInboundHandlerAdapter {
    private static final Duration CHECK_EVERY = Duration.ofMillis(200);
    private static final int MAX_SILENT_CHECKS = 10;

    private int silentChecks;
    private boolean hasRead;

    @Override
    public void channelActive(ChannelHandlerContext context) {
        checkLater(context);
        context.fireChannelActive();
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object bytes) {
        silentChecks = 0;
        hasRead = true;
        context.fireChannelRead(bytes);
    }

    private void checkLater(ChannelHandlerContext context) {
        var unused = context.executor().schedule(() -> check(context), CHECK_EVERY.toMillis(), TimeUnit.MILLISECONDS);
    }

    private void check(ChannelHandlerContext context) {
        CommandHandler commands = context.pipeline().get(CommandHandler.class);
        if (commands == null || !context.channel().isActive()) {
            return;
        }
        // A TLS handshake is no command, but is owed an answer too.
        silentChecks = hasRead && commands.getStack().isEmpty() ? 0 : silentChecks + 1;
        if (silentChecks > MAX_SILENT_CHECKS) {
            var unused = context.channel().close();
        } else {
            checkLater(context);
        }
    }
}
