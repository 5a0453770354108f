package dev.ordo.broker.http;

import dev.ordo.broker.core.Cluster;
import dev.ordo.broker.core.Logs;
import dev.ordo.broker.core.Maintenance;
import dev.ordo.broker.core.Topics;
import dev.ordo.broker.security.Gate;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;

/** All that the front end serves from. */
public record Backend(
        Logs logs,
        Topics topics,
        Cluster cluster,
        Maintenance maintenance,
        Gate gate,
        PrometheusMeterRegistry meters) {}
