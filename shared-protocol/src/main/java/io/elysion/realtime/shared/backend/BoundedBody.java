package io.elysion.realtime.shared.backend;

import static java.util.Objects.requireNonNull;

import io.elysion.realtime.shared.limit.NoMemoryException;
import io.elysion.realtime.shared.limit.SizeCheck;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodySubscriber;
import java.net.http.HttpResponse.BodySubscribers;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Collects a body, and hangs up when it passes a limit. The JDK has this only from Java 25. */
final class BoundedBody implements BodySubscriber<Void> {
    private final Queue<ByteBuffer> pieces = new ConcurrentLinkedQueue<>();
    private final BodySubscriber<Void> end = BodySubscribers.discarding();
    private final int limit;
    private final SizeCheck sizeCheck;
    private volatile long announced;
    private volatile @Nullable NoMemoryException refusal;
    private Flow.@Nullable Subscription subscription;
    private final AtomicLong received = new AtomicLong();

    BoundedBody(int limit, SizeCheck sizeCheck) {
        this.limit = limit;
        this.sizeCheck = sizeCheck;
    }

    BoundedBody after(HttpResponse.ResponseInfo head) {
        announced = head.headers().firstValueAsLong("Content-Length").orElse(0);
        return this;
    }

    @Override
    public CompletionStage<Void> getBody() {
        return end.getBody();
    }

    @Override
    public void onSubscribe(Flow.Subscription subscription) {
        this.subscription = subscription;
        end.onSubscribe(subscription);
    }

    @Override
    public void onNext(List<ByteBuffer> buffers) {
        long length = received.addAndGet(
                buffers.stream().mapToLong(ByteBuffer::remaining).sum());
        if (length <= limit && isAdmitted(Math.clamp(announced, length, limit))) {
            pieces.addAll(buffers);
        } else {
            pieces.clear();
            end.onError(new IOException("The body is too long"));
            requireNonNull(subscription).cancel();
        }
    }

    @Override
    public void onError(Throwable error) {
        end.onError(error);
    }

    @Override
    public void onComplete() {
        end.onComplete();
    }

    /** Hands the body over and keeps nothing: a pooled connection holds on to this until its next call. */
    byte[] take() {
        ByteBuffer whole = ByteBuffer.allocate(Math.toIntExact(received.get()));
        for (ByteBuffer piece = pieces.poll(); piece != null; piece = pieces.poll()) {
            whole.put(piece);
        }
        return whole.array();
    }

    private boolean isAdmitted(long length) {
        try {
            sizeCheck.admit(length);
        } catch (NoMemoryException e) {
            refusal = e;
        }
        return refusal == null;
    }

    void throwIfRefused() {
        if (refusal != null) {
            throw refusal;
        }
    }

    boolean overflowed() {
        return received.get() > limit;
    }
}
