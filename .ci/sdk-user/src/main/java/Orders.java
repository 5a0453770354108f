import dev.ordo.client.Event;
import dev.ordo.client.From;
import dev.ordo.client.Ordo;
import dev.ordo.client.Producer;
import dev.ordo.client.Reader;
import dev.ordo.client.Topic;
import dev.ordo.client.TopicSpec;

/** Produces the numbers up to 1,000 to the brokers that its argument names, and prints what it reads back. */
public final class Orders {
    public static void main(String[] arguments) {
        try (Ordo ordo = Ordo.connect(arguments[0])) {
            Topic orders = ordo.createTopic("orders", TopicSpec.sharded(3));
            try (Producer producer = orders.producer()) {
                for (int i = 1; i <= 1000; i++) {
                    producer.send(Event.of("customer-7", Integer.toString(i)));
                }
            }
            try (Reader reader = orders.read(From.earliest())) {
                reader.untilTail().forEach(entry -> System.out.println(entry.valueAsString()));
            }
        }
    }
}
