package io.elysion.realtime.command.presence;

import java.util.Map;

/**
 * The awareness frame of one broadcast. All participants get the shared frame, except those that need their own clock
 * corrected.
 */
public record PresenceFrames(byte[] shared, Map<Participant, byte[]> exceptions) {

    public byte[] frameFor(Participant participant) {
        return exceptions.getOrDefault(participant, shared);
    }
}
