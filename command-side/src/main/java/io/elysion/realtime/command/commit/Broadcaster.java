package io.elysion.realtime.command.commit;

import io.elysion.realtime.command.mailbox.Mailbox;
import io.elysion.realtime.command.presence.Presence;
import io.elysion.realtime.command.presence.PresenceFrames;
import io.elysion.realtime.command.session.SaveState;
import io.elysion.realtime.command.session.SessionPolicy;
import io.elysion.realtime.command.session.Socket;
import io.elysion.realtime.shared.wire.AwarenessEntry;
import io.elysion.realtime.shared.wire.Frames;
import io.micrometer.core.instrument.Counter;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Writes to the sockets of one board. On an idle node, frames go out at the end of each turn. On a busy one, all that one
 * batch brings shares a write to each socket, and each person's cursor is sent once, as it last stood.
 */
public final class Broadcaster {

    private enum Gathering {
        NO,
        WAITING,
        DONE
    }

    private final Set<Recipient> recipients = new LinkedHashSet<>();
    private final Presence presence;
    private final Mailbox mailbox;
    private final Counter frames;

    /** The last one that was released, which is in step with the updates that the clients have seen. */
    private @Nullable SaveState saveState;

    private boolean hasUnflushed;
    private Gathering gathering = Gathering.NO;

    /** @param frames counts the updates and cursors that are handed to sockets */
    public Broadcaster(Presence presence, Mailbox mailbox, Counter frames) {
        this.presence = presence;
        this.mailbox = mailbox;
        this.frames = frames;
    }

    /** Any thread. It gets broadcasts only once it is added. */
    public Recipient recipientFor(Socket socket, SessionPolicy policy) {
        return new Recipient(socket, policy, () -> hasUnflushed = true);
    }

    public void add(Recipient recipient) {
        recipients.add(recipient);
    }

    /** Replies that are still held for it are dropped. */
    public void remove(Recipient recipient) {
        recipient.markGone();
        recipients.remove(recipient);
    }

    void broadcast(byte[] frame, @Nullable Recipient except) {
        for (Recipient recipient : recipients) {
            if (!recipient.equals(except)) {
                recipient.send(frame);
            }
        }
        frames.increment(recipients.size() - (recipients.contains(except) ? 1 : 0));
    }

    void announce(byte[] frame) {
        for (Recipient recipient : recipients) {
            if (recipient.takesAnnouncements()) {
                recipient.send(frame);
                frames.increment();
            }
        }
    }

    void showSaveState(SaveState state) {
        saveState = state;
        recipients.forEach(this::showSaveStateTo);
    }

    void showSaveStateTo(Recipient recipient) {
        if (saveState != null) {
            recipient.saveState().show(saveState);
        }
    }

    void showPresenceTo(Recipient recipient) {
        presence.present().forEach(state -> recipient.send(Frames.awareness(AwarenessEntry.encode(List.of(state)))));
    }

    /** Called at the end of each turn. */
    public void flushIfDue() {
        // A board waits for one batch at most, even if the next has begun by the end of its turn.
        boolean mayWait = gathering == Gathering.NO;
        if (gathering == Gathering.DONE) {
            gathering = Gathering.NO;
        }
        if (gathering == Gathering.WAITING || !(hasUnflushed || presence.hasNews())) {
            return;
        }
        if (mayWait && mailbox.executeOnceGathered(() -> gathering = Gathering.DONE)) {
            gathering = Gathering.WAITING;
            return;
        }
        PresenceFrames cursors = presence.takeNews();
        for (Recipient recipient : recipients) {
            if (cursors != null) {
                recipient.send(cursors.frameFor(recipient.participant()));
            }
            recipient.flush();
        }
        frames.increment(cursors == null ? 0 : recipients.size());
        hasUnflushed = false;
    }
}
