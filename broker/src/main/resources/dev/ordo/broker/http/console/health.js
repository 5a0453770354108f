// The verdict on the cluster, its reasons, and a card for each broker.

import {badge, el, quiet} from './dom.js';
import {count, counted} from './format.js';

const VERDICTS = {
  healthy: {text: 'Healthy', tone: 'good'},
  degraded: {text: 'Degraded', tone: 'warn'},
  unavailable: {text: 'Unavailable', tone: 'bad'},
};
const STATE_TONES = {up: 'good', down: 'bad'};

export function health({verdict, problems, brokers, shards, cluster_id}) {
  const {text, tone} = VERDICTS[verdict];
  const up = brokers.filter(broker => broker.state !== 'down').length;
  return [
    el('div', {class: `card health ${tone}`},
      el('strong', {class: 'verdict'}, text),
      el('span', {}, [
        `${up} of ${counted(brokers.length, 'broker')} up`,
        counted(shards.total, 'Raft group'),
        `${count(shards.leaderless)} without a leader`,
        `${count(shards.under_replicated)} short of replicas`].join(' · ')),
      cluster_id && quiet('cluster ', el('code', {}, cluster_id)),
      problems.length > 0 && el('ul', {}, problems.map(problem => el('li', {}, problem)))),
    el('ul', {class: 'brokers', 'aria-label': 'Brokers'}, brokers.map(brokerCard)),
  ];
}

export const stateBadge = broker => badge(broker.state, STATE_TONES[broker.state] ?? 'warn');

function brokerCard(broker) {
  const load = broker.replicas === undefined
    ? 'It did not answer'
    : `Leads ${count(broker.leaders)} of its ${counted(broker.replicas, 'replica')}`;
  const facts = [broker.url, broker.rack && `rack ${broker.rack}`, broker.version];
  return el('li', {class: 'card'},
    el('div', {}, el('strong', {}, `Broker ${broker.id}`), ' ', stateBadge(broker)),
    el('div', {}, load),
    el('div', {class: 'facts'}, facts.map(fact => fact && quiet(fact))));
}
