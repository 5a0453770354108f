package dev.ordo.broker.http;

import dev.ordo.broker.http.exchange.Exchange;
import dev.ordo.broker.http.exchange.Response;
import dev.ordo.broker.security.Need;
import dev.ordo.protocol.ErrorCode;
import dev.ordo.protocol.ProblemException;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds the resource that a path names. A path is taken as it is written: were dot segments or doubled slashes tidied
 * away, a script with an empty variable in its URL could delete or append to something else than it meant.
 */
final class Routes {
    interface Endpoint {
        /** May throw a {@code ProblemException} as well as fail with one. */
        Future<Response> answer(Exchange exchange);
    }

    /** Puts a failure into the form that an endpoint's clients can take. */
    interface Refusal {
        Response of(Exchange exchange, Throwable failure);
    }

    record Operation(Need need, List<String> parameters, Endpoint endpoint, Refusal refusal) {}

    record Match(Resource resource, List<String> arguments) {}

    /** A path such as {@code /v1/topics/{topic}}, and what each method does there. */
    static final class Resource {
        private final String template;
        private final String[] segments;
        private final Map<HttpMethod, Operation> operations = new LinkedHashMap<>();
        private boolean probe;

        private Resource(String template) {
            this.template = template;
            this.segments = template.split("/", -1);
        }

        Resource on(HttpMethod method, Need need, Endpoint endpoint) {
            return on(method, need, List.of(), endpoint);
        }

        Resource on(HttpMethod method, Need need, List<String> parameters, Endpoint endpoint) {
            return on(method, need, parameters, endpoint, Exchange::refusal);
        }

        Resource on(HttpMethod method, Need need, List<String> parameters, Endpoint endpoint, Refusal refusal) {
            operations.put(method, new Operation(need, parameters, endpoint, refusal));
            return this;
        }

        /** A probe tells nothing worth guarding, and its callers know the broker by all sorts of names. */
        void markAsProbe() {
            probe = true;
        }

        boolean isProbe() {
            return probe;
        }

        String template() {
            return template;
        }

        @Nullable
        Operation operation(HttpMethod method) {
            return operations.get(method.equals(HttpMethod.HEAD) ? HttpMethod.GET : method);
        }

        Map<HttpMethod, Operation> operations() {
            return operations;
        }

        String methods() {
            return operations.keySet().stream().map(HttpMethod::name).collect(Collectors.joining(", "));
        }

        private @Nullable List<String> match(String[] path) {
            if (path.length != segments.length) {
                return null;
            }
            List<String> arguments = new ArrayList<>(2);
            for (int i = 0; i < path.length; i++) {
                if (segments[i].startsWith("{")) {
                    arguments.add(path[i]);
                } else if (!segments[i].equals(path[i])) {
                    return null;
                }
            }
            return arguments;
        }
    }

    private final List<Resource> resources = new ArrayList<>();

    Resource add(String template) {
        Resource resource = new Resource(template);
        resources.add(resource);
        return resource;
    }

    List<Resource> resources() {
        return resources;
    }

    Match find(String path) {
        String[] segments = path.split("/", -1);
        try {
            for (int i = 0; i < segments.length; i++) {
                segments[i] = QueryStringDecoder.decodeComponent(segments[i]);
            }
        } catch (IllegalArgumentException e) {
            throw ProblemException.invalid("the path has a '%' that two hex digits do not follow");
        }
        for (Resource resource : resources) {
            List<String> arguments = resource.match(segments);
            if (arguments != null) {
                return new Match(resource, arguments);
            }
        }
        String known = resources.stream().map(Resource::template).collect(Collectors.joining(", "));
        throw new ProblemException(ErrorCode.NOT_FOUND, "there is nothing at " + path + "; the paths are " + known);
    }
}
