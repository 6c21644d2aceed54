package io.elysion.realtime.shared.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.elysion.realtime.shared.board.BoardId;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.zip.CRC32;

/**
 * The names of a board's keys and channels. Every key starts with one of 16 hash tags, so that a board and its shard's
 * schedule share a Redis Cluster slot. Only the first braces in a key count, so a board's name cannot move it.
 */
public record Keys(BoardId board) {
    public static final int SHARDS = 16;

    /** Tells the projectors that a shard has a board due before they would look again. */
    public static final String DUE_CHANNEL = "elysion:due";

    public static String ofShard(int shard, String name) {
        return (shard < 10 ? "elysion:{0" : "elysion:{") + shard + "}:" + name;
    }

    /** Asks all shards at once, and joins their answers. */
    public static <T> CompletableFuture<List<T>> overShards(IntFunction<CompletableFuture<List<T>>> query) {
        List<CompletableFuture<List<T>>> answers =
                IntStream.range(0, SHARDS).mapToObj(query).toList();
        return CompletableFuture.allOf(answers.toArray(CompletableFuture<?>[]::new))
                .thenApply(done -> answers.stream()
                        .flatMap(answer -> answer.join().stream())
                        .toList());
    }

    public int shard() {
        CRC32 checksum = new CRC32();
        checksum.update(board.toString().getBytes(UTF_8));
        return (int) (checksum.getValue() % SHARDS);
    }

    public String of(String name) {
        return ofShard(shard(), name + ":" + board);
    }

    public String docChannel() {
        return board.namespace().relayPrefix() + "doc:" + board.name();
    }

    /** An empty message here says that the head has changed in a way that no entry shows. */
    public String headChannel() {
        return "elysion:head:" + board;
    }

    public String presenceChannel() {
        return board.namespace().relayPrefix() + "presence:" + board.name();
    }

    public String presenceHash() {
        return board.namespace().relayPrefix() + "presence:state:" + board.name();
    }
}
