/**
 * Makes the brokers one service: routes requests to leaders, creates, alters and deletes topics, keeps this broker's replicas in
 * line with the metadata, moves them, and reports on health.
 *
 * <p>Read {@link dev.ordo.broker.cluster.Router} for the data path, which never blocks, and
 * {@link dev.ordo.broker.cluster.TopicAdmin} and {@link dev.ordo.broker.cluster.BrokerAdmin} for requests, which are
 * plain blocking code on worker threads. The {@link dev.ordo.broker.cluster.Caretaker} and the
 * {@link dev.ordo.broker.cluster.Mover} each have a thread, on which they work toward what the metadata says.
 */
@NullMarked
package dev.ordo.broker.cluster;

import org.jspecify.annotations.NullMarked;
