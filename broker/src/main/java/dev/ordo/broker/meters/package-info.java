/**
 * What a broker shows Prometheus. Counting costs a few additions for each request or Raft entry, and nothing for each
 * record; gauges are read on the thread of a scrape. No label holds anything that a client chose.
 */
@NullMarked
package dev.ordo.broker.meters;

import org.jspecify.annotations.NullMarked;
