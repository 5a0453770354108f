// Consumer groups, and how far behind they are.

import {allTopics, get, topicPath} from './api.js';
import {badge, el, empty, quiet, table} from './dom.js';
import {exactText} from './exact-text.js';
import {count, counted} from './format.js';
import {live} from './live.js';
import {topicLink} from './topics.js';

/** Each topic takes a request at every refresh. */
const MOST_TOPICS = 100;

/** A browser opens six connections to a host. */
const REQUESTS_AT_ONCE = 4;

const lagColumn = rows => {
  const longest = rows.reduce((most, row) => Math.max(most, row.lag ?? 0), 1);
  return {title: 'Lag, in records', class: 'number', cell: row => lag(row, longest)};
};

export function groupsPage({signal}) {
  return [el('h1', {}, 'Groups'), groupList(() => allTopics(signal), signal)];
}

export function groupList(loadTopics, signal) {
  async function load() {
    const topics = await loadTopics();
    const asked = topics.slice(0, MOST_TOPICS);
    const answers = [];
    for (let i = 0; i < asked.length; i += REQUESTS_AT_ONCE) {
      answers.push(...await Promise.all(asked.slice(i, i + REQUESTS_AT_ONCE).map(topic => groupsOf(topic, signal))));
    }
    return {answers, unasked: topics.length - asked.length};
  }

  return live(signal, load, ({answers, unasked}) => [
    answers.map(({topic, trouble}) => trouble && el('p', {class: 'notice warn'}, topicLink(topic), `: ${trouble}`)),
    groupTable(answers.flatMap(({topic, groups}) => groups.map(group => ({...group, topic})))),
    unasked > 0 && el('p', {class: 'quiet'}, `This leaves out ${counted(unasked, 'topic')}: see each one's own page.`),
  ]);
}

export function groupPage({topic, group, signal}) {
  const load = () => get(`${topicPath(topic)}/groups/${group}`, signal);
  return [
    el('div', {class: 'heading'}, el('h1', {}, group), quiet('a group of ', topicLink(topic))),
    live(signal, load, ({members, lag, shards}) => [
      el('p', {}, `Lag: ${lag === null ? 'unknown' : counted(lag, 'record')}. Members: `,
        members.length > 0 ? members.map(member => [exactText(member), ' ']) : 'none'),
      table([
        {title: 'Shard', cell: row => row.shard},
        {title: 'Member', cell: row => row.member === null ? quiet('none') : exactText(row.member)},
        {title: 'Committed', class: 'number', cell: row => count(row.committed)},
        {title: 'Next offset', class: 'number', cell: row => count(row.next_offset)},
        lagColumn(shards),
      ], shards)]),
  ];
}

/** One topic's trouble must not hide the groups of the others. */
async function groupsOf({name}, signal) {
  try {
    return {topic: name, groups: (await get(`${topicPath(name)}/groups`, signal)).groups};
  } catch (failure) {
    return {topic: name, groups: [], trouble: failure.message};
  }
}

function groupTable(groups) {
  return groups.length === 0 ? empty('No groups to show. One appears when its first member polls.') : table([
    {title: 'Group', cell: group => el('a', {href: `#/topics/${group.topic}/groups/${group.name}`}, group.name)},
    {title: 'Topic', cell: group => topicLink(group.topic)},
    {title: 'Members', class: 'number', cell: group => count(group.members.length)},
    lagColumn(groups),
  ], groups);
}

function lag({lag: records, overtaken}, longest) {
  return [
    overtaken && badge('overtaken by a trim: needs a reset', 'bad'),
    records === null ? badge('unknown: no leader', 'warn') : ` ${count(records)} `,
    el('progress', {value: records ?? 0, max: longest, 'aria-hidden': 'true'}),
  ];
}
