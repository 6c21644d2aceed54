package io.elysion.realtime.shared.wire;

/**
 * The messages of y-protocols, each one binary WebSocket message.
 *
 * <pre>
 * sync step 1      0 0 varBytes(state vector)
 * sync step 2      0 1 varBytes(update)
 * update           0 2 varBytes(update)
 * awareness        1   varBytes(awareness update)
 * query awareness  3
 * </pre>
 */
public final class Frames {
    private static final int SYNC = 0;
    private static final int AWARENESS = 1;
    private static final int QUERY_AWARENESS = 3;

    private static final int STEP_1 = 0;
    private static final int STEP_2 = 1;
    private static final int UPDATE = 2;

    private Frames() {}

    /** @throws MalformedException if a message of a known type is cut short or runs on */
    public static Message parse(byte[] frame) {
        Lib0Reader reader = new Lib0Reader(frame);
        long type = reader.readVarUint();
        Message message;
        if (type == SYNC) {
            message = parseSync(reader);
        } else if (type == AWARENESS) {
            message = new Message.Awareness(reader.readVarBytes());
        } else if (type == QUERY_AWARENESS) {
            message = new Message.QueryAwareness();
        } else {
            return new Message.Other(type, reader);
        }
        reader.expectEnd();
        return message;
    }

    private static Message parseSync(Lib0Reader reader) {
        long step = reader.readVarUint();
        if (step > UPDATE) {
            throw new MalformedException("Unknown sync message");
        }
        byte[] payload = reader.readVarBytes();
        return step == STEP_1 ? new Message.SyncRequest(payload) : new Message.Edit(payload, step == STEP_2);
    }

    /** Looks at the header only, like the two below. */
    public static boolean isSyncRequest(byte[] frame) {
        return frame.length > 1 && frame[0] == SYNC && frame[1] == STEP_1;
    }

    public static boolean isSyncReply(byte[] frame) {
        return frame.length > 1 && frame[0] == SYNC && frame[1] == STEP_2;
    }

    public static boolean isAwareness(byte[] frame) {
        return frame.length > 0 && frame[0] == AWARENESS;
    }

    public static byte[] syncStep1(byte[] stateVector) {
        return sync(STEP_1, stateVector);
    }

    public static byte[] syncStep2(byte[] update) {
        return sync(STEP_2, update);
    }

    public static byte[] update(byte[] update) {
        return sync(UPDATE, update);
    }

    public static byte[] awareness(byte[] awarenessUpdate) {
        return of(AWARENESS, awarenessUpdate);
    }

    /** A message of any type whose payload is one string or byte array. */
    public static byte[] of(int type, byte[] payload) {
        return new Lib0Writer(Lib0Writer.sizeOf(type) + Lib0Writer.sizeOf(payload.length) + payload.length)
                .writeVarUint(type)
                .writeVarBytes(payload)
                .toByteArray();
    }

    private static byte[] sync(int step, byte[] payload) {
        return new Lib0Writer(2 + Lib0Writer.sizeOf(payload.length) + payload.length)
                .writeVarUint(SYNC)
                .writeVarUint(step)
                .writeVarBytes(payload)
                .toByteArray();
    }
}
