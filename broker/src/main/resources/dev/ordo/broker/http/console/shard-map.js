// Which broker holds and leads which shard: a row for each topic, a column for each broker, a tile for each replica.

import {el, empty, quiet} from './dom.js';
import {stateBadge} from './health.js';
import {kindOf, topicLink} from './topics.js';

/** With more shards than this, a topic's tiles are small and have no numbers. */
const MOST_NUMBERED = 48;

const ROLES = {
  leader: 'leader',
  follower: 'follower',
  arriving: 'being copied here',
  leaving: 'moving away',
  leaderless: 'no leader',
  down: 'broker down',
};

export function shardMap({brokers, rebalance}, topics) {
  if (topics.length === 0) {
    return empty('There are no topics yet. ', el('a', {href: '#/new-topic'}, 'Create one'), '.');
  }
  const heading = broker =>
    el('th', {scope: 'col'}, `Broker ${broker.id} `, broker.state !== 'up' && stateBadge(broker));
  return [
    el('div', {class: 'card scroll'}, el('table', {class: 'map', pointerover: markSiblings, pointerleave: markSiblings},
      el('thead', {}, el('tr', {}, el('th', {scope: 'col'}, 'Topic'), brokers.map(heading))),
      el('tbody', {}, topics.map(topic => row(topic, brokers, rebalance?.moves ?? []))))),
    el('p', {class: 'legend'},
      Object.entries(ROLES).map(([role, text]) => el('span', {}, el('span', {class: `tile ${role}`}), text)),
      topics.some(topic => topic.sequencer) && el('span', {}, el('span', {class: 'tile follower'}, 'S'), 'sequencer')),
  ];
}

/** A topic's shards, and its sequencer if it has one. */
export const raftGroupsOf = ({placement, sequencer}) =>
  sequencer ? [...placement, {...sequencer, shard: 'sequencer'}] : placement;

function row(topic, brokers, allMoves) {
  const moves = new Map(allMoves.filter(move => move.topic === topic.name).map(move => [move.shard, move]));
  const groups = raftGroupsOf(topic);
  const isNumbered = topic.shards <= MOST_NUMBERED;

  function tile(group, broker) {
    const role = roleOf(broker, group, moves.get(String(group.shard)));
    const [name, mark] = group.shard === 'sequencer' ? ['sequencer', 'S'] : [`shard ${group.shard}`, group.shard];
    const description = `${name}: ${ROLES[role]}`;
    return role && el('span',
      {class: `tile ${role}`, 'data-shard': group.shard, role: 'img', title: description},
      isNumbered && mark);
  }

  return el('tr', {},
    el('th', {scope: 'row'}, topicLink(topic.name), el('div', {}, quiet(kindOf(topic)))),
    brokers.map(broker => el('td', {},
      el('div', {class: isNumbered ? 'tiles' : 'tiles small'}, groups.map(group => tile(group, broker))))));
}

/** One of ROLES, or null if the broker has no replica of the group. */
function roleOf({id, state}, {leader, replicas}, move) {
  if (!replicas.includes(id) && !move?.to.includes(id)) {
    return null;
  } else if (state === 'down') {
    return 'down';
  } else if (move && !move.from.includes(id)) {
    return 'arriving';
  } else if (move && !move.to.includes(id)) {
    return 'leaving';
  } else if (leader === null) {
    return 'leaderless';
  }
  return leader === id ? 'leader' : 'follower';
}

function markSiblings({currentTarget: map, target}) {
  map.querySelectorAll('.marked').forEach(tile => tile.classList.remove('marked'));
  if (target.dataset.shard) {
    const replicas = target.closest('tr').querySelectorAll(`[data-shard="${target.dataset.shard}"]`);
    replicas.forEach(tile => tile.classList.add('marked'));
  }
}
