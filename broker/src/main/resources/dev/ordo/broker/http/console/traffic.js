// Turns the brokers' counters into the cluster's rates and latencies.

const KEPT_SECONDS = 600;

/** After so long without a sample, an average would hide what happened. The charts get a gap instead. */
const GAP_SECONDS = 15;

const RATES = ['appended_records', 'appended_bytes', 'read_records', 'read_bytes'];

export class TrafficHistory {
  /** Oldest first. Each has `seconds`, and what is known of the RATES, `median` and `p99`. */
  points = [];

  #lastSeconds = -Infinity;
  #lastCounters = new Map();

  add(seconds, brokers) {
    const elapsed = seconds - this.#lastSeconds;
    const counters = new Map(brokers.filter(broker => broker.traffic).map(broker => [broker.id, broker.traffic]));
    const changes = [...counters]
      .map(([id, now]) => ({before: this.#lastCounters.get(id), now}))
      .filter(({before, now}) => before && !hasRestarted(before, now));
    const isKnown = changes.length > 0 && elapsed > 0 && elapsed < GAP_SECONDS;

    this.points = this.points.filter(point => point.seconds > seconds - KEPT_SECONDS && point.seconds < seconds);
    this.points.push({seconds, ...(isKnown && measure(changes, elapsed))});
    this.#lastSeconds = seconds;
    this.#lastCounters = counters;
  }
}

const hasRestarted = (before, now) => [...RATES, 'appends'].some(name => now[name] < before[name]);

function measure(changes, elapsed) {
  const growth = counter => changes.reduce((sum, {before, now}) => sum + counter(now) - counter(before), 0);
  const appends = growth(traffic => traffic.appends);
  const buckets = changes[0].now.append_latency.map(({le_ms}) => ({
    le_ms,
    count: growth(traffic => traffic.append_latency.findLast(bucket => bucket.le_ms <= le_ms)?.count ?? 0),
  }));
  return {
    ...Object.fromEntries(RATES.map(name => [name, growth(traffic => traffic[name]) / elapsed])),
    ...(appends > 0 && {median: latencyAt(appends * 0.5, buckets), p99: latencyAt(appends * 0.99, buckets)}),
  };
}

/** Takes the appends of a bucket to be spread evenly over it. One beyond the last bucket counts as that one's bound. */
function latencyAt(rank, buckets) {
  let below = {le_ms: 0, count: 0};
  for (const bucket of buckets) {
    if (bucket.count >= rank) {
      return below.le_ms + (bucket.le_ms - below.le_ms) * (rank - below.count) / (bucket.count - below.count);
    }
    below = bucket;
  }
  return below.le_ms;
}
