package dev.ordo.ops.faults.client;

import static dev.ordo.ops.faults.client.Appender.OPEN_TARGETS;

import dev.ordo.client.OrdoException;
import dev.ordo.ops.faults.history.History;
import dev.ordo.ops.faults.history.Log;
import dev.ordo.protocol.Compression;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The clients of one run. The questions that it answers name the clients that are not yet done. */
public final class Clients implements AutoCloseable {
    /** That of every topic. It is shorter than a soak's trial, so that keys expire too. */
    public static final Duration IDEMPOTENCY_WINDOW = Duration.ofMinutes(2);

    private final History history;
    private final List<String> urls;
    private final Http http = new Http();
    private final SplittableRandom random;
    private final List<Sdk> sdks = new ArrayList<>();
    private final List<Client> writers = new ArrayList<>();
    private final List<Client> readers = new ArrayList<>();
    /** Outlasts every fault. */
    private final Sdk patient;
    /** Gives up during many, and has to tell the truth about that. */
    private final Sdk hasty;

    /**
     * The topics must exist. Between them, the writers offer about that many records a second.
     *
     * @param shared the topics that a consumer group reads
     */
    public Clients(History history, List<String> urls, int rate, List<List<Log>> shared, SplittableRandom random) {
        this.history = history;
        this.random = random;
        this.urls = urls;
        patient = sdk(Duration.ofSeconds(30));
        hasty = sdk(Duration.ofSeconds(2));
        addProducers(rate);
        addAppenders(rate);
        addContenders();
        addReaders();
        shared.forEach(this::addMembers);
        all().forEach(Client::start);
    }

    private void addProducers(int rate) {
        addProducer("patient", patient, List.of(Log.GLOBAL), Compression.NONE, rate / 6);
        addProducer("patient", patient, Log.SHARDS, Compression.NONE, rate / 3);
        addProducer("hasty", hasty, List.of(Log.GLOBAL), Compression.ZSTD, rate / 10);
        addProducer("hasty", hasty, Log.SHARDS, Compression.LZ4, rate / 6);
        addProducer("hasty", hasty, List.of(Log.TRIMMED), Compression.LZ4, rate / 40);
        addProducer("hasty", hasty, List.of(Log.CAPPED), Compression.NONE, rate / 40);
    }

    private void addProducer(String temper, Sdk sdk, List<Log> logs, Compression compression, int rate) {
        Client.Seat seat = seat(temper + " producer of " + logs.get(0).topic(), sdk);
        writers.add(new SdkProducer(seat, sdk, logs, compression, rate));
    }

    private void addAppenders(int rate) {
        writers.add(new Appender(seat("patient appender"), through(patient), OPEN_TARGETS, rate / 30));
        writers.add(new Appender(seat("hasty appender", hasty), through(hasty), OPEN_TARGETS, rate / 30));
        for (int i = 0; i < urls.size(); i++) {
            // It waits long enough to hear what its broker makes of a failure.
            Api api = new HttpApi(http, List.of(urls.get(i)), Duration.ofSeconds(15), random.split());
            writers.add(new Appender(
                    seat("HTTP appender at broker " + (i + 1)), api, OPEN_TARGETS, rate / 16 / urls.size()));
        }
        writers.add(new KeyedAppender(seat("SDK appender with keys", hasty), through(hasty), OPEN_TARGETS, rate / 40));
        writers.add(new KeyedAppender(seat("HTTP appender with keys"), throughAnyBroker(), OPEN_TARGETS, rate / 40));
        // Faults seldom outlast a broker's patience, so it takes a fenced shard to make routed appends partial.
        List<List<Log>> halfFenced = List.of(Log.CONTESTED);
        writers.add(new KeyedAppender(seat("SDK appender past fences", hasty), through(hasty), halfFenced, rate / 200));
        writers.add(new KeyedAppender(seat("HTTP appender past fences"), throughAnyBroker(), halfFenced, rate / 200));
    }

    private void addContenders() {
        writers.add(new Racer(seat("patient racer"), through(patient)));
        writers.add(new Racer(seat("hasty racer", hasty), through(hasty)));
        writers.add(new Racer(seat("HTTP racer"), throughAnyBroker()));
        writers.add(new Fencer(seat("hasty fencer", hasty), through(hasty)));
        writers.add(new Fencer(seat("HTTP fencer"), throughAnyBroker()));
        writers.add(new PipeliningFencer(seat("pipelining fencer"), through(patient), patient));
        writers.add(new Trimmer(seat("SDK trimmer", hasty), through(hasty)));
        writers.add(new Trimmer(seat("HTTP trimmer"), throughAnyBroker()));
    }

    private void addReaders() {
        for (List<Log> topic : Log.TOPICS) {
            String of = " of " + topic.get(0).topic();
            readers.add(new SdkFollower(seat("SDK follower" + of), patient, topic));
            readers.add(new HttpFollower(seat("HTTP follower" + of), http, urls, topic));
        }
        readers.add(new SdkProber(seat("SDK prober", hasty), hasty));
        for (int i = 0; i < urls.size(); i++) {
            readers.add(new HttpProber(seat("HTTP prober at broker " + (i + 1)), http, urls.get(i)));
        }
    }

    private void addMembers(List<Log> topic) {
        String of = " of " + topic.get(0).topic();
        readers.add(new SdkMember(seat("SDK member" + of, hasty), hasty, topic));
        for (int i = 1; i <= 2; i++) {
            HttpApi api = new HttpApi(http, urls, Duration.ofSeconds(3), random.split());
            readers.add(new HttpMember(seat("HTTP member " + i + of), api, topic));
        }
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
        return clients.filter(which).map(Client::whereabouts).toList();
    }

    private Stream<Client> all() {
        return Stream.concat(writers.stream(), readers.stream());
    }

    private Sdk sdk(Duration deadline) {
        Sdk sdk = new Sdk(urls, deadline);
        sdks.add(sdk);
        return sdk;
    }

    private Api through(Sdk sdk) {
        return new SdkApi(sdk, history, random.split());
    }

    /** It hangs up while a broker still holds its request, so that a repeat can overtake the first attempt. */
    private Api throughAnyBroker() {
        return new HttpApi(http, urls, Duration.ofSeconds(1), random.split());
    }

    private Client.Seat seat(String name) {
        return seat(name, patient);
    }

    private Client.Seat seat(String name, Sdk sdk) {
        return new Client.Seat(name, history, random.split(), sdk.equals(hasty));
    }
}
