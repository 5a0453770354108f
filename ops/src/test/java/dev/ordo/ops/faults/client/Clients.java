package dev.ordo.ops.faults.client;

import dev.ordo.client.OrdoException;
import dev.ordo.ops.faults.history.History;
import dev.ordo.ops.faults.history.Log;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The clients of one run. The questions that it answers name the clients that are not yet done. */
public final class Clients implements AutoCloseable {
    private final History history;
    private final SplittableRandom random;
    private final List<Sdk> sdks = new ArrayList<>();
    private final List<Client> writers = new ArrayList<>();
    private final List<Client> readers = new ArrayList<>();

    /** The topics must exist. Between them, the writers offer about that many records a second. */
    public Clients(History history, List<String> urls, int rate, SplittableRandom random) {
        this.history = history;
        this.random = random;
        // One outlasts every fault. The other gives up during many, and has to tell the truth about that.
        Sdk patient = sdk(urls, Duration.ofSeconds(30));
        Sdk hasty = sdk(urls, Duration.ofSeconds(2));
        Http http = new Http();
        for (List<Log> topic : Log.TOPICS) {
            String of = " of " + topic.get(0).topic();
            int share = topic.size() == 1 ? rate / 5 : rate * 2 / 5;
            writers.add(new SdkProducer(seat("patient producer" + of), patient, topic, share));
            writers.add(new SdkProducer(seat("hasty producer" + of), hasty, topic, rate / 10));
            readers.add(new SdkFollower(seat("SDK follower" + of), patient, topic));
            readers.add(new HttpFollower(seat("HTTP follower" + of), http, urls, topic));
        }
        writers.add(new SdkAppender(seat("patient appender"), patient, rate / 25));
        writers.add(new SdkAppender(seat("hasty appender"), hasty, rate / 25));
        readers.add(new SdkProber(seat("SDK prober"), hasty));
        for (int i = 0; i < urls.size(); i++) {
            String at = " at broker " + (i + 1);
            writers.add(new HttpAppender(seat("HTTP appender" + at), http, urls.get(i), rate * 3 / 25 / urls.size()));
            readers.add(new HttpProber(seat("HTTP prober" + at), http, urls.get(i)));
        }
        all().forEach(Client::start);
    }

    public List<String> notServedSince(long time) {
        return names(all(), client -> !history.servedSince(client.name, time));
    }

    public List<String> behind() {
        return names(all(), Client::isBehind);
    }

    public List<String> stopWriters() {
        return stop(writers);
    }

    public List<String> stopReaders() {
        return stop(readers);
    }

    @Override
    public void close() {
        all().forEach(Client::abort);
        for (Sdk sdk : sdks) {
            try {
                sdk.close();
            } catch (OrdoException unanswered) {
                // Only after an abort, and the history has those records as unknown.
            }
        }
    }

    private static List<String> stop(List<Client> clients) {
        clients.forEach(Client::stop);
        return names(clients.stream(), Client::isRunning);
    }

    private static List<String> names(Stream<Client> clients, Predicate<Client> which) {
        return clients.filter(which).map(client -> client.name).toList();
    }

    private Stream<Client> all() {
        return Stream.concat(writers.stream(), readers.stream());
    }

    private Sdk sdk(List<String> urls, Duration deadline) {
        Sdk sdk = new Sdk(urls, deadline);
        sdks.add(sdk);
        return sdk;
    }

    private Client.Seat seat(String name) {
        return new Client.Seat(name, history, random.split());
    }
}
