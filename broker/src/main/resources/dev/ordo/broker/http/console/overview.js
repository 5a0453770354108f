// The first page: the cluster's health, its traffic, and what is where.

import {allTopics, get} from './api.js';
import {chart} from './chart.js';
import {el, section} from './dom.js';
import {bytes, millis, roughly} from './format.js';
import {health} from './health.js';
import {live} from './live.js';
import {moveTable} from './moves.js';
import {shardMap} from './shard-map.js';
import {TrafficHistory} from './traffic.js';

const POWERS_OF_2 = Array.from({length: 50}, (unused, power) => 2 ** power);

const CHARTS = [
  {title: 'Records a second', format: roughly, lines: {appended_records: 'appended', read_records: 'read'}},
  {title: 'Bytes a second', format: bytes, steps: POWERS_OF_2, lines: {appended_bytes: 'appended', read_bytes: 'read'}},
  {title: 'Time to acknowledge an append', format: millis, lines: {median: 'median', p99: '99th percentile'}},
];

const traffic = new TrafficHistory();

export function overviewPage({signal}) {
  const charts = CHARTS.map(definition => chart(definition, signal));
  let newestStatus;

  async function loadHealth() {
    newestStatus = get('v1/cluster', signal);
    const cluster = await newestStatus;
    traffic.add(Date.now() / 1000, cluster.brokers);
    charts.forEach(each => each.draw(traffic.points));
    return withoutTraffic(cluster);
  }

  // Apart from the health, which a broker can tell at once even when it cannot list topics.
  async function loadMap() {
    const [cluster, topics] = await Promise.all([newestStatus, allTopics(signal)]);
    return {cluster: withoutTraffic(cluster), topics};
  }

  return [
    el('h1', {class: 'unseen'}, 'Overview'),
    live(signal, loadHealth, health),
    el('div', {class: 'charts'}, charts.map(each => each.element)),
    live(signal, loadMap, ({cluster, topics}) => [
      moveTable(cluster.rebalance),
      section('Shards', shardMap(cluster, topics))]),
  ];
}

/** Its counters never stand still, so all else would be drawn again for nothing. */
export const withoutTraffic = cluster =>
  ({...cluster, brokers: cluster.brokers.map(broker => ({...broker, traffic: undefined}))});
