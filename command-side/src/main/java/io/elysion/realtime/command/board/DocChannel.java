package io.elysion.realtime.command.board;

import io.elysion.realtime.command.mailbox.Mailbox;
import io.elysion.realtime.shared.limit.RareWarning;
import io.elysion.realtime.shared.log.Envelope;
import io.elysion.realtime.shared.log.Keys;
import io.elysion.realtime.shared.redis.Subscriptions;
import io.elysion.realtime.shared.wire.MalformedException;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Listens to a board's doc and head channels. Pub/sub is only the fast path: whatever is missed, a check finds. */
final class DocChannel implements AutoCloseable {
    private static final RareWarning BAD_MESSAGE = new RareWarning(LoggerFactory.getLogger(DocChannel.class));

    private final LiveBoard board;
    private final Keys keys;
    private final Subscriptions subscriptions;
    private final Mailbox mailbox;
    private final Predicate<byte[]> isOwn;
    private final @Nullable NodeJsPeers nodeJsPeers;
    private final Subscriptions.Listener docListener = new DocListener();
    private final Subscriptions.Listener headListener = new HeadListener();

    DocChannel(LiveBoard board, Node node, Mailbox mailbox, @Nullable NodeJsPeers nodeJsPeers) {
        this.board = board;
        this.keys = new Keys(board.id());
        this.subscriptions = node.subscriptions();
        this.mailbox = mailbox;
        this.isOwn = Envelope.sentBy(node.facilities().log().sender());
        this.nodeJsPeers = nodeJsPeers;
    }

    void open() {
        subscriptions.subscribe(keys.docChannel(), docListener);
        subscriptions.subscribe(keys.headChannel(), headListener);
    }

    private void take(byte[] message) {
        if (board.isEnded()) {
            return;
        }
        try {
            Envelope envelope = Envelope.parse(message);
            String type = Objects.requireNonNullElse(envelope.type(), "");
            if (envelope.logged() != null) {
                envelope.entry().ifPresentOrElse(board.journal()::published, board.journal()::requestCheck);
            } else if (!NodeJsPeers.TYPES.contains(type)) {
                board.showAnnouncement(type, envelope.data());
            } else if (envelope.v() == null && nodeJsPeers != null) {
                nodeJsPeers.hear(envelope.from(), type, envelope.data());
            } else if (type.equals(NodeJsPeers.HELLO)) {
                board.presence().introduce();
            }
        } catch (MalformedException e) {
            BAD_MESSAGE
                    .next()
                    .addKeyValue("boardId", board.id().name())
                    .addKeyValue("reason", e.getMessage())
                    .log("Dropped a malformed relay message");
        }
    }

    @Override
    public void close() {
        subscriptions.unsubscribe(keys.docChannel(), docListener);
        subscriptions.unsubscribe(keys.headChannel(), headListener);
    }

    private final class DocListener implements Subscriptions.Listener {
        @Override
        public void subscribed() {
            mailbox.execute(board::subscribed);
        }

        @Override
        public void message(byte[] message) {
            if (!isOwn.test(message)) {
                mailbox.offer(() -> take(message));
            }
        }
    }

    private final class HeadListener implements Subscriptions.Listener {
        @Override
        public void subscribed() {
            mailbox.execute(() -> board.journal().requestCheck());
        }

        @Override
        public void message(byte[] message) {
            mailbox.offer(() -> board.journal().requestCheck());
        }
    }
}
