/**
 * Makes the brokers one service: routes requests to leaders, creates, alters and deletes topics, keeps this broker's replicas in
 * line with the metadata, and reports on health.
 *
 * <p>Read {@link dev.ordo.broker.cluster.Router} for the data path, which never blocks, and
 * {@link dev.ordo.broker.cluster.TopicAdmin} for the rest, which is plain blocking code on worker threads.
 */
@NullMarked
package dev.ordo.broker.cluster;

import org.jspecify.annotations.NullMarked;
