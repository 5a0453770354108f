// One topic: its records, its groups, or its shards.

import {get, topicPath} from './api.js';
import {appendForm} from './append-form.js';
import {badge, el, section, table} from './dom.js';
import {counted} from './format.js';
import {groupList} from './groups.js';
import {live, once} from './live.js';
import {withoutTraffic} from './overview.js';
import {recordBrowser} from './record-browser.js';
import {raftGroupsOf, shardMap} from './shard-map.js';
import {kindOf, retentionOf} from './topics.js';

const TABS = {
  records: {title: 'Records', path: '', draw: recordsTab},
  groups: {title: 'Groups', path: '/groups', draw: (topic, signal) => groupList(async () => [topic], signal)},
  shards: {title: 'Shards', path: '/shards', draw: shardsTab},
};

const PLACEMENT = [
  {title: 'Shard', cell: group => group.shard},
  {title: 'Leader', cell: group => group.leader === null ? badge('none', 'bad') : `broker ${group.leader}`},
  {title: 'Replicas on brokers', cell: group => group.replicas.join(', ')},
];

export function topicPage({name, tab = 'records', query, signal}) {
  const summary = el('span', {class: 'quiet'});
  const link = ({title, path}) =>
    el('a', {href: `#/topics/${name}${path}`, 'aria-current': path === TABS[tab].path && 'page'}, title);
  return [
    el('div', {class: 'heading'}, el('h1', {}, name), summary),
    el('nav', {class: 'tabs', 'aria-label': 'Topic'}, Object.values(TABS).map(link)),
    once(signal, () => get(topicPath(name), signal), topic => {
      summary.textContent = `${kindOf(topic)} · ${counted(topic.replicas, 'replica')} · keeps ${retentionOf(topic)}`;
      return TABS[tab].draw(topic, signal, query);
    }),
  ];
}

function recordsTab(topic, signal, query) {
  return [recordBrowser(topic, signal, query), section('Append a record', appendForm(topic, signal))];
}

function shardsTab({name}, signal) {
  const load = () => Promise.all([get('v1/cluster', signal).then(withoutTraffic), get(topicPath(name), signal)]);
  return live(signal, load, ([cluster, topic]) => [shardMap(cluster, [topic]), table(PLACEMENT, raftGroupsOf(topic))]);
}
