package dev.ordo.ops.recipe;

import dev.ordo.client.Topic;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** A short story, played on an empty topic. */
interface Recipe {
    /** Any thread may {@code say} a line. */
    void run(Topic topic, Consumer<String> say);

    /** Runs a task on each of several threads, numbered from 0, and returns their results. */
    static <T> List<T> atOnce(int threads, IntFunction<T> task) {
        List<CompletableFuture<T>> running = IntStream.range(0, threads)
                .mapToObj(i -> CompletableFuture.supplyAsync(() -> task.apply(i), work -> new Thread(work).start()))
                .toList();
        CompletableFuture.allOf(running.toArray(CompletableFuture<?>[]::new)).join();
        return running.stream().map(CompletableFuture::join).toList();
    }
}
