// The list of topics, and how a topic is named and summed up everywhere.

import {allTopics} from './api.js';
import {badge, el, empty, table} from './dom.js';
import {bytes, count, counted} from './format.js';
import {live} from './live.js';

const COLUMNS = [
  {title: 'Topic', cell: topic => topicLink(topic.name)},
  {title: 'Ordering', cell: topic => topic.ordering},
  {title: 'Shards', class: 'number', cell: topic => count(topic.shards)},
  {title: 'Replicas', class: 'number', cell: topic => topic.replicas},
  {title: 'Keeps', cell: retentionOf},
  {title: 'Leaders', cell: leadership},
];

export function topicsPage({signal}) {
  return [
    el('div', {class: 'heading'},
      el('h1', {}, 'Topics'),
      el('a', {class: 'button primary', href: '#/new-topic'}, 'New topic')),
    live(signal, () => allTopics(signal),
      topics => topics.length > 0 ? table(COLUMNS, topics) : empty('There are no topics yet.')),
  ];
}

export const topicLink = name => el('a', {href: `#/topics/${name}`}, name);

export const kindOf = ({ordering, shards}) =>
  ordering === 'global' && shards === 1 ? 'global' : `${ordering}, ${counted(shards, 'shard')}`;

export function retentionOf({retention: {max_age, max_bytes} = {}}) {
  return [max_age, max_bytes && `${bytes(max_bytes)} a log`].filter(Boolean).join(' or ') || 'everything';
}

function leadership({placement, sequencer}) {
  const missing = [...placement, sequencer].filter(group => group?.leader === null).length;
  return missing === 0 ? badge('all elected', 'good') : badge(`${count(missing)} missing`, 'bad');
}
