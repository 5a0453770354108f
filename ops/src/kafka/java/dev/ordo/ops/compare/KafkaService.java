package dev.ordo.ops.compare;

import dev.ordo.broker.process.ChildJvm;
import dev.ordo.ops.bench.Contender;
import dev.ordo.ops.bench.Scratch;
import dev.ordo.ops.bench.Service;
import dev.ordo.ops.bench.Workload;
import dev.ordo.ops.terminal.Failure;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.ByteBufferDeserializer;
import org.jspecify.annotations.Nullable;

/** Kafka through its Java clients, with the durability that its documentation recommends for three replicas. */
final class KafkaService implements Service {
    private static final String MAX_MESSAGE_BYTES = String.valueOf(8 << 20);

    private final KafkaCluster cluster;
    private final Admin admin;

    KafkaService(KafkaCluster cluster) {
        this.cluster = cluster;
        admin = Admin.create(clientSettings());
    }

    @Override
    public String version() {
        return admin.metrics().entrySet().stream()
                .filter(metric -> metric.getKey().name().equals("version"))
                .map(metric -> metric.getValue().metricValue().toString())
                .findFirst()
                .orElseThrow();
    }

    @Override
    public List<ProcessHandle> brokers() {
        return cluster.processes();
    }

    @Override
    public Optional<Brokers> local() {
        return Optional.of(new Nodes());
    }

    @Override
    public List<Map<String, String>> producerSettings(Workload workload) {
        return ProducerSweep.of(workload);
    }

    @Override
    public void createTopic(String topic, Workload workload) throws InterruptedException {
        int shards = workload.shards();
        Map<String, String> settings = new HashMap<>();
        settings.put("min.insync.replicas", "2");
        settings.put("max.message.bytes", MAX_MESSAGE_BYTES);
        if (cluster.fsync()) {
            settings.put("flush.messages", "1");
        }
        NewTopic request = new NewTopic(topic, shards, (short) Contender.BROKERS).configs(settings);
        await(admin.createTopics(List.of(request)).all());
        // The answer comes before the leaders exist, and a producer that starts early is thrown out of sequence.
        awaitLeaders(topic, shards);
    }

    @Override
    public void deleteTopic(String topic) throws InterruptedException {
        await(admin.deleteTopics(List.of(topic)).all());
    }

    @Override
    public Writer writer(String topic, Workload workload, Map<String, String> choice) {
        Map<String, Object> settings = clientSettings();
        settings.put("acks", "all");
        settings.put("enable.idempotence", "true");
        settings.put("max.request.size", MAX_MESSAGE_BYTES);
        settings.putAll(choice);
        return new KafkaWriter(
                topic, new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer()));
    }

    @Override
    public Follower follower(String topic, Workload workload) {
        KafkaConsumer<?, byte[]> consumer = consumer();
        consumer.assign(partitions(topic, workload.shards()));
        // Connects to the leaders now, as Ordo's reader does, and not within the first poll.
        consumer.assignment().forEach(consumer::position);
        return new Follower() {
            @Override
            public void poll(Duration timeout, Sink sink) {
                for (ConsumerRecord<?, byte[]> record : consumer.poll(timeout)) {
                    sink.accept(record.partition(), record.value());
                }
            }

            @Override
            public void close() {
                consumer.close(CloseOptions.timeout(Duration.ZERO));
            }
        };
    }

    @Override
    public void close() {
        try (cluster) {
            admin.close(Duration.ZERO);
        }
    }

    private void awaitLeaders(String topic, int shards) {
        try (KafkaConsumer<?, byte[]> consumer = consumer()) {
            consumer.endOffsets(partitions(topic, shards));
        }
    }

    /** In no group, so it commits nothing. Keys are not copied, as the driver does not look at them. */
    private KafkaConsumer<?, byte[]> consumer() {
        Map<String, Object> settings = clientSettings();
        settings.put("auto.offset.reset", "earliest");
        settings.put("max.poll.records", "10000");
        settings.put("max.partition.fetch.bytes", MAX_MESSAGE_BYTES);
        return new KafkaConsumer<>(settings, new ByteBufferDeserializer(), new ByteArrayDeserializer());
    }

    private Map<String, Object> clientSettings() {
        return new HashMap<>(Map.of(
                "bootstrap.servers", cluster.bootstrapServers(),
                "send.buffer.bytes", "-1",
                "receive.buffer.bytes", "-1",
                "enable.metrics.push", "false"));
    }

    private static List<TopicPartition> partitions(String topic, int shards) {
        return IntStream.range(0, shards)
                .mapToObj(shard -> new TopicPartition(topic, shard))
                .toList();
    }

    private static <T> T await(Future<T> answer) throws InterruptedException {
        try {
            return answer.get();
        } catch (ExecutionException e) {
            throw new Failure("Kafka answered: " + e.getCause());
        }
    }

    private final class Nodes implements Brokers {
        @Override
        public List<Integer> leaders(String topic) throws InterruptedException {
            return describe(topic).stream()
                    .map(partition -> partition.leader().id())
                    .toList();
        }

        @Override
        public boolean areInStep(String topic) throws InterruptedException {
            return describe(topic).stream()
                    .allMatch(partition -> partition.isr().size() == Contender.BROKERS);
        }

        @Override
        public ChildJvm process(int id) {
            return cluster.node(id);
        }

        @Override
        public void restartDead() throws IOException, InterruptedException {
            cluster.startMissing();
        }

        @Override
        public Service startAnother(Scratch scratch) throws IOException, InterruptedException {
            return new KafkaService(cluster.startAnother(scratch));
        }

        private List<TopicPartitionInfo> describe(String topic) throws InterruptedException {
            return await(admin.describeTopics(List.of(topic)).allTopicNames())
                    .values()
                    .iterator()
                    .next()
                    .partitions();
        }
    }

    private static final class KafkaWriter implements Writer {
        private final String topic;
        private final KafkaProducer<byte[], byte[]> producer;
        private volatile @Nullable Exception failure;

        /** One callback serves all untimed records. Without it, a failed one would pass through a flush unseen. */
        private final Callback noteFailure = (metadata, error) -> {
            if (error != null) {
                failure = error;
            }
        };

        KafkaWriter(String topic, KafkaProducer<byte[], byte[]> producer) {
            this.topic = topic;
            this.producer = producer;
        }

        @Override
        public void send(byte[] key, byte[] value) {
            producer.send(new ProducerRecord<>(topic, key, value), noteFailure);
        }

        @Override
        public void send(byte[] key, byte[] value, Consumer<@Nullable Throwable> answered) {
            producer.send(new ProducerRecord<>(topic, key, value), (metadata, error) -> answered.accept(error));
        }

        @Override
        public void sendAndWait(byte[] key, byte[] value) throws InterruptedException {
            await(producer.send(new ProducerRecord<>(topic, key, value)));
        }

        @Override
        public void flush() {
            producer.flush();
            if (failure != null) {
                throw new Failure("Kafka refused a record: " + failure);
            }
        }

        @Override
        public void close() {
            producer.close(Duration.ZERO);
        }
    }
}
