/**
 * What the cluster has agreed on: its brokers, its topics and where their replicas are.
 *
 * <p>Read {@link dev.ordo.broker.metadata.Metadata} first. It is immutable; the metadata group's apply thread replaces it
 * with each {@link dev.ordo.broker.metadata.Change}, and any thread may read the latest.
 *
 * <p>{@link dev.ordo.broker.metadata.MovePlan} decides what moves where, and {@link dev.ordo.broker.metadata.Safety} what must
 * not be done. Both are plain functions of the metadata.
 */
@NullMarked
package dev.ordo.broker.metadata;

import org.jspecify.annotations.NullMarked;
