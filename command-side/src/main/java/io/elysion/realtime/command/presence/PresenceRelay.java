package io.elysion.realtime.command.presence;

import io.elysion.realtime.shared.board.BoardId;
import io.elysion.realtime.shared.log.Envelope;
import io.elysion.realtime.shared.log.Keys;
import io.elysion.realtime.shared.log.PresenceHash;
import io.elysion.realtime.shared.redis.Redis;
import io.elysion.realtime.shared.redis.Reply;
import io.elysion.realtime.shared.redis.Script;
import io.elysion.realtime.shared.redis.Subscriptions;
import io.elysion.realtime.shared.wire.AwarenessEntry;
import io.elysion.realtime.shared.wire.Frames;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;

/**
 * Presence in Redis, in the formats of Elysion's Node.js service. The channel carries whole awareness frames. The hash
 * maps each client id to {@code <written at, ms>:<base64 of a one-client awareness update>}.
 */
public final class PresenceRelay {
    static final String RENEW = "renew";

    private static final Script ANNOUNCE = Script.load(PresenceRelay.class, "announce.lua");

    private final Redis redis;
    private final String sender = UUID.randomUUID().toString();
    private final Predicate<byte[]> isOwn = Envelope.sentBy(sender);

    public PresenceRelay(Redis redis) {
        this.redis = redis;
    }

    Subscriptions subscriptions() {
        return redis.subscriptions();
    }

    boolean isOwn(byte[] message) {
        return isOwn.test(message);
    }

    /** Records the states in the hash, and publishes them. */
    CompletableFuture<Reply> announce(Keys keys, List<Roster.Announcement> announcements) {
        List<Object> arguments = new ArrayList<>(List.of(keys.presenceChannel(), envelopeOf(announcements)));
        for (Roster.Announcement announcement : announcements) {
            AwarenessEntry entry = announcement.entry();
            arguments.add(entry.client());
            arguments.add(
                    entry.state() == null ? "" : Base64.getEncoder().encode(AwarenessEntry.encode(List.of(entry))));
        }
        return redis.run(ANNOUNCE, List.of(keys.presenceHash()), arguments);
    }

    /** Otherwise a move could arrive after the removal that follows it. */
    boolean mayPublishAlone() {
        return redis.keepsOrder();
    }

    CompletableFuture<Long> publish(Keys keys, List<Roster.Announcement> announcements) {
        byte[] envelope = envelopeOf(announcements);
        return redis.call(commands -> commands.publish(keys.presenceChannel(), envelope));
    }

    /** Asks every node to renew the states of its sockets. To a reader that ignores the type, it says nothing. */
    CompletableFuture<Long> requestRenewal(Keys keys) {
        byte[] envelope = Envelope.of(sender, RENEW, Frames.awareness(AwarenessEntry.encode(List.of())))
                .toJson();
        return redis.call(commands -> commands.publish(keys.presenceChannel(), envelope));
    }

    private byte[] envelopeOf(List<Roster.Announcement> announcements) {
        Map<Long, String> users = new HashMap<>();
        List<AwarenessEntry> entries = new ArrayList<>();
        for (Roster.Announcement announcement : announcements) {
            entries.add(announcement.entry());
            if (announcement.user() != null) {
                users.put(announcement.entry().client(), announcement.user());
            }
        }
        return Envelope.ofPresence(sender, Frames.awareness(AwarenessEntry.encode(entries)), users)
                .toJson();
    }

    CompletableFuture<List<PresenceHash.Recorded>> snapshot(BoardId board) {
        return PresenceHash.fresh(redis, board);
    }
}
