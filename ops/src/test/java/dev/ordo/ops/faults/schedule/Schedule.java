package dev.ordo.ops.faults.schedule;

import dev.ordo.ops.faults.cluster.Cluster;
import dev.ordo.ops.faults.cluster.Hardware;
import dev.ordo.ops.faults.cluster.Shape;
import dev.ordo.ops.faults.history.History;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/** Strikes one cluster with faults. The seed fixes their order, lengths and choices; the cluster's timing it cannot. */
public final class Schedule {
    private final Cluster cluster;
    private final History history;
    private final Random random;
    private final Losses losses = new Losses();
    private final Waits waits;
    private final Map<Fault, Long> struck = new EnumMap<>(Fault.class);

    public Schedule(Cluster cluster, History history, long seed) {
        this.cluster = cluster;
        this.history = history;
        random = new Random(seed);
        waits = new Waits(cluster, history, losses);
    }

    /** Shuffled decks without end, so that even a short run meets every kind. */
    public static Iterator<Fault> decks(Shape shape, Hardware hardware, long seed) {
        Random random = new Random(seed);
        List<Fault> deck = Stream.of(Fault.values())
                .filter(fault -> fault.lacks(shape, hardware).isEmpty())
                .flatMap(fault -> Collections.nCopies(fault.perDeck, fault).stream())
                .toList();
        return Stream.generate(() -> shuffled(deck, random))
                .flatMap(List::stream)
                .iterator();
    }

    /** Faults that wait for health are spread evenly, so that others strike while the cluster recovers from each. */
    private static List<Fault> shuffled(List<Fault> deck, Random random) {
        List<Fault> cards = new ArrayList<>(deck);
        Collections.shuffle(cards, random);
        List<Fault> patient = cards.stream().filter(Fault::needsHealth).toList();
        cards.removeIf(Fault::needsHealth);
        for (int i = 0; i < patient.size(); i++) {
            cards.add((2 * i + 1) * deck.size() / (2 * patient.size()), patient.get(i));
        }
        return cards;
    }

    public Waits waits() {
        return waits;
    }

    public Map<Fault, Long> struck() {
        return Map.copyOf(struck);
    }

    /** Mostly lets appends resume afterwards. Otherwise the next fault meets a cluster that is still recovering. */
    public void strike(Fault fault) throws IOException, InterruptedException {
        Scene scene = new Scene(cluster, history, waits, losses, new Random(random.nextLong()));
        boolean letsAppendsResume = random.nextInt(4) > 0;
        scene.note("begins " + fault);
        if (fault.script.play(scene)) {
            struck.merge(fault, 1L, Long::sum);
        }
        if (letsAppendsResume) {
            waits.forProgress();
            scene.note("sees appends on every log");
            if (!cluster.shape().equals(Shape.PLAIN)) {
                cluster.surveyor().survey();
            }
        }
        scene.hold(0, 1_000);
    }
}
