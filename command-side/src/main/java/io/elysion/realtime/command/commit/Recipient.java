package io.elysion.realtime.command.commit;

import io.elysion.realtime.command.presence.Participant;
import io.elysion.realtime.command.session.CloseReason;
import io.elysion.realtime.command.session.SessionPolicy;
import io.elysion.realtime.command.session.Socket;

/** The sending side of one session. Outside this package it can be closed, but not written to. */
public final class Recipient {
    private final Socket socket;
    private final Participant participant;
    private final SaveStateView saveState;
    private final Runnable onUnflushed;
    private final boolean takesAnnouncements;
    private boolean hasUnflushed;
    private boolean isGone;

    Recipient(Socket socket, SessionPolicy policy, Runnable onUnflushed) {
        this.socket = socket;
        this.participant = new Participant(policy.author().user(), policy::presentedAs);
        this.onUnflushed = onUnflushed;
        this.takesAnnouncements = policy.takesAnnouncements();
        this.saveState = new SaveStateView(policy.mayEdit(), state -> {
            byte[] frame = policy.saveStateFrame(state);
            if (frame != null) {
                send(frame);
            }
        });
    }

    /** The client's place in the board's presence. */
    public Participant participant() {
        return participant;
    }

    public SaveStateView saveState() {
        return saveState;
    }

    public void close(CloseReason reason) {
        socket.close(reason);
    }

    boolean takesAnnouncements() {
        return takesAnnouncements;
    }

    boolean isGone() {
        return isGone;
    }

    void markGone() {
        isGone = true;
    }

    void send(byte[] frame) {
        if (!isGone) {
            socket.send(frame);
            hasUnflushed = true;
            onUnflushed.run();
        }
    }

    void flush() {
        if (hasUnflushed) {
            hasUnflushed = false;
            socket.flush();
        }
    }
}
