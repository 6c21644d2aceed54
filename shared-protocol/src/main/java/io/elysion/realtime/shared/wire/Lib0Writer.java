package io.elysion.realtime.shared.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.regex.Pattern;

/** Writes what {@link Lib0Reader} reads. */
public final class Lib0Writer {

    private static final Pattern LONE_SURROGATE = Pattern.compile("\\p{Cs}");

    private byte[] bytes;
    private int size;

    public Lib0Writer() {
        this(64);
    }

    public Lib0Writer(int capacity) {
        bytes = new byte[capacity];
    }

    public Lib0Writer writeByte(int value) {
        reserve(1);
        bytes[size++] = (byte) value;
        return this;
    }

    public Lib0Writer writeVarUint(long number) {
        if (number < 0 || number > Lib0Reader.MAX_NUMBER) {
            throw new IllegalArgumentException("Not a lib0 number: " + number);
        }
        long rest = number;
        for (; rest > 0x7f; rest >>>= 7) {
            writeByte((int) rest | 0x80);
        }
        return writeByte((int) rest);
    }

    /** What {@link #writeVarUint} writes for it. */
    public static int sizeOf(long number) {
        return (70 - Long.numberOfLeadingZeros(number | 1)) / 7;
    }

    /** For a count that is known only once what it counts is written. */
    public void insertVarUint(int at, long number) {
        int end = size;
        byte[] encoded = Arrays.copyOfRange(writeVarUint(number).bytes, end, size);
        System.arraycopy(bytes, at, bytes, at + encoded.length, end - at);
        System.arraycopy(encoded, 0, bytes, at, encoded.length);
    }

    public Lib0Writer writeVarBytes(byte[] content) {
        return writeVarUint(content.length).writeBytes(content);
    }

    /** Half of a surrogate pair becomes U+FFFD, as in JavaScript. Java alone would write a question mark. */
    public Lib0Writer writeVarString(String text) {
        byte[] utf8 = text.getBytes(UTF_8);
        boolean isWhole = new String(utf8, UTF_8).equals(text);
        return writeVarBytes(
                isWhole
                        ? utf8
                        : LONE_SURROGATE.matcher(text).replaceAll("\uFFFD").getBytes(UTF_8));
    }

    public Lib0Writer writeBytes(byte[] content) {
        return writeBytes(content, 0, content.length);
    }

    public Lib0Writer writeBytes(byte[] source, int from, int to) {
        reserve(to - from);
        System.arraycopy(source, from, bytes, size, to - from);
        size += to - from;
        return this;
    }

    public int size() {
        return size;
    }

    /** A full array needs no copy, since the next write would replace it. */
    public byte[] toByteArray() {
        return size == bytes.length ? bytes : Arrays.copyOf(bytes, size);
    }

    private void reserve(int more) {
        if (more > bytes.length - size) {
            bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(size, more), bytes.length * 2));
        }
    }
}
