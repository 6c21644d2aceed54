package io.elysion.realtime.shared.backend;

import java.io.InputStream;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;

/**
 * A request body that lets go of its bytes after the call. The JDK's client keeps a pooled connection's last request, so
 * with {@code BodyPublishers.ofByteArray} every idle connection would hold a whole document.
 */
final class ReleasableBody implements AutoCloseable {

    private volatile byte[] bytes;

    ReleasableBody(byte[] bytes) {
        this.bytes = bytes;
    }

    BodyPublisher publisher() {
        return bytes.length == 0
                ? BodyPublishers.noBody()
                : BodyPublishers.fromPublisher(BodyPublishers.ofInputStream(Reader::new), bytes.length);
    }

    @Override
    public void close() {
        bytes = new byte[0];
    }

    private final class Reader extends InputStream {
        private int position;

        @Override
        public int read() {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
        }

        @Override
        public int read(byte[] into, int offset, int length) {
            byte[] body = bytes;
            if (position >= body.length) {
                return -1;
            }
            int count = Math.min(length, body.length - position);
            System.arraycopy(body, position, into, offset, count);
            position += count;
            return count;
        }
    }
}
