// Replicas on their way from one broker to another.

import {el, quiet, section, table} from './dom.js';
import {count, counted} from './format.js';
import {topicLink} from './topics.js';

const COLUMNS = [
  {title: 'Topic', cell: move => move.topic ? topicLink(move.topic) : quiet('the cluster')},
  {title: 'Shard', cell: move => move.shard},
  {title: 'Brokers', cell: move => `${ascending(move.from)} → ${ascending(move.to)}`},
  {title: 'Records copied', cell: progress},
];

export function moveTable(rebalance) {
  return Boolean(rebalance?.active) && section('Moves',
    rebalance.waiting_for.map(cause => el('p', {class: 'notice warn'}, `Waiting: ${cause}`)),
    rebalance.moves.length > 0 && table(COLUMNS, rebalance.moves),
    el('p', {class: 'quiet'}, `${counted(rebalance.pending, 'move')} not yet started.`));
}

const ascending = ids => ids.toSorted((one, other) => one - other).join(', ');

function progress({copied_records, total_records}) {
  return [
    el('progress', {value: copied_records, max: Math.max(total_records, 1), 'aria-hidden': 'true'}),
    ` ${count(copied_records)} of ${count(total_records)}`,
  ];
}
