package io.elysion.realtime.shared.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.elysion.realtime.shared.wire.MalformedException;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;

/**
 * The format of Elysion's Node.js service, with the data in base64. It uses Jackson's streaming classes, since data
 * binding took a twentieth of a busy node's time.
 */
final class JsonEnvelopes implements EnvelopeFormat {
    private static final int MAX_BYTES = 24 << 20;
    private static final int USUAL_HEADER_BYTES = 256;
    private static final JsonFactory JSON = new JsonFactory();

    /** {@link #prefixOf} needs {@code from} to come first, and {@link #begin} needs {@code logged} to come last. */
    @Override
    public byte[] write(Envelope envelope) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(USUAL_HEADER_BYTES + envelope.data().length / 3 * 4);
        try (JsonGenerator out = JSON.createGenerator(ObjectWriteContext.empty(), bytes)) {
            out.writeStartObject().writeStringProperty("from", envelope.from());
            writeIfSet(out, "type", envelope.type());
            out.writeBinaryProperty("data", envelope.data());
            writeIfSet(out, "v", envelope.v());
            if (envelope.users() != null) {
                out.writeObjectPropertyStart("users");
                envelope.users().forEach((client, user) -> out.writeStringProperty(client.toString(), user));
                out.writeEndObject();
            }
            Envelope.Logged logged = envelope.logged();
            if (logged != null) {
                out.writeObjectPropertyStart("logged").writeStringProperty("kind", logged.kind());
                writeIfSet(out, "user", logged.user());
                out.writeStringProperty("append", logged.append());
                writeIfSet(out, "number", logged.number());
                writeIfSet(out, "prev", logged.prev());
                writeIfSet(out, "at", logged.at());
                out.writeEndObject();
            }
            out.writeEndObject();
        }
        return bytes.toByteArray();
    }

    private static void writeIfSet(JsonGenerator out, String name, @Nullable Object value) {
        if (value instanceof Number number) {
            out.writeNumberProperty(name, number.longValue());
        } else if (value != null) {
            out.writeStringProperty(name, value.toString());
        }
    }

    /** All but the two closing braces. */
    @Override
    public byte[] begin(String from, Edit edit, String append) {
        Envelope.Logged logged =
                new Envelope.Logged(edit.kind().label(), edit.author().user(), append, null, null, null);
        byte[] json = write(new Envelope(from, Envelope.UPDATE, edit.update(), Envelope.VERSION, null, logged));
        return Arrays.copyOf(json, json.length - 2);
    }

    @Override
    public Envelope read(byte[] message) {
        if (message.length > MAX_BYTES) {
            throw new MalformedException("Oversized envelope");
        }
        try (JsonParser in = JSON.createParser(ObjectReadContext.empty(), message)) {
            in.nextToken();
            Envelope envelope = readEnvelope(in);
            if (in.nextToken() != null) {
                throw notAnEnvelope();
            }
            return envelope;
        } catch (JacksonException | NumberFormatException e) {
            throw notAnEnvelope();
        }
    }

    private static Envelope readEnvelope(JsonParser in) {
        String from = null;
        String type = null;
        byte[] data = null;
        Integer version = null;
        Map<Long, String> users = null;
        Envelope.Logged logged = null;
        for (String name = firstName(in); name != null; name = nextName(in)) {
            switch (name) {
                case "from" -> from = readText(in);
                case "type" -> type = readText(in);
                case "data" -> data = in.getBinaryValue();
                case "v" -> version = in.getIntValue();
                case "users" -> users = readUsers(in);
                case "logged" -> logged = readLogged(in);
                default -> in.skipChildren();
            }
        }
        if (from == null || data == null) {
            throw notAnEnvelope();
        }
        return new Envelope(from, type, data, version, users, logged);
    }

    private static Map<Long, String> readUsers(JsonParser in) {
        Map<Long, String> users = new HashMap<>(2);
        for (String client = firstName(in); client != null; client = nextName(in)) {
            users.put(Long.valueOf(client), readText(in));
        }
        return users;
    }

    private static Envelope.Logged readLogged(JsonParser in) {
        String kind = null;
        String user = null;
        String append = null;
        Long number = null;
        String prev = null;
        Long at = null;
        for (String name = firstName(in); name != null; name = nextName(in)) {
            switch (name) {
                case "kind" -> kind = readText(in);
                case "user" -> user = readText(in);
                case "append" -> append = readText(in);
                case "number" -> number = in.getLongValue();
                case "prev" -> prev = readText(in);
                case "at" -> at = in.getLongValue();
                default -> in.skipChildren();
            }
        }
        if (kind == null || append == null) {
            throw notAnEnvelope();
        }
        return new Envelope.Logged(kind, user, append, number, prev, at);
    }

    private static @Nullable String firstName(JsonParser in) {
        if (!in.isExpectedStartObjectToken()) {
            throw notAnEnvelope();
        }
        return nextName(in);
    }

    /** Moves on to the object's next value that is not null, and returns its name. */
    private static @Nullable String nextName(JsonParser in) {
        String name = in.nextName();
        while (name != null && in.nextToken() == JsonToken.VALUE_NULL) {
            name = in.nextName();
        }
        return name;
    }

    private static String readText(JsonParser in) {
        if (!in.currentToken().isScalarValue()) {
            throw notAnEnvelope();
        }
        return in.getString();
    }

    private static MalformedException notAnEnvelope() {
        return new MalformedException("Not an envelope");
    }

    @Override
    public byte[] prefixOf(String from) {
        return ("{\"from\":\"" + from + "\"").getBytes(UTF_8);
    }
}
