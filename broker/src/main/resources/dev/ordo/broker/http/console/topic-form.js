// Creates a topic, and explains the one choice that cannot be changed later.

import {request, topicPath} from './api.js';
import {el} from './dom.js';
import {field, form, input, offer} from './form.js';

/** A sketch shows the logs that a reader sees, with a digit for each record: the shard that stores it. */
const KINDS = {
  single: {
    title: 'Global',
    ordering: 'global',
    sketch: ['000000000'],
    text: 'One order for all records, kept by one leader. It takes conditional appends and fences. For a ledger, a'
      + ' lock or a state machine. If in doubt, start here.',
  },
  sequenced: {
    title: 'Global, over several shards',
    ordering: 'global',
    shards: 3,
    mostShards: 64,
    sketch: ['001220112'],
    text: 'Still one order, but several leaders take the writes and a sequencer merges them. An append waits for that'
      + ' too, and cannot use conditions on the offset or fences. For more load than one broker can take.',
  },
  sharded: {
    title: 'Sharded',
    ordering: 'sharded',
    shards: 6,
    mostShards: 1000,
    sketch: ['0000', '11', '222'],
    text: 'An order for each shard, and none between them. Records with the same key share a shard, and the members of'
      + ' a group read shards side by side. For events by customer or by device.',
  },
};

export function newTopicPage({signal}) {
  const shards = input({name: 'shards', type: 'number', min: 1, required: true});
  const choose = kind => {
    offer(shards, 'shards' in kind);
    Object.assign(shards, {value: kind.shards ?? '', max: kind.mostShards ?? ''});
  };

  async function submit(values) {
    const name = values.name.trim();
    if (!/^[A-Za-z0-9][A-Za-z0-9._-]*$/.test(name)) {
      throw new Error('A name starts with a letter or a digit, and goes on with those, dots, dashes or underscores.');
    }
    await request('PUT', topicPath(name), {signal, body: settingsOf(values)});
    location.hash = `#/topics/${name}`;
  }

  const page = [
    el('h1', {}, 'New topic'),
    form({label: 'New topic', action: 'Create topic', submit},
      el('div', {class: 'fields'}, field('Name', input({name: 'name', required: true, autofocus: true}))),
      el('fieldset', {class: 'kinds'},
        el('legend', {}, 'Ordering, which cannot be changed later'),
        Object.entries(KINDS).map(([value, kind]) => choice(value, kind, choose))),
      el('div', {class: 'fields'},
        field('Shards', shards, 'Up to 64 if global, else 1,000. Fixed too'),
        field('Replicas', input({name: 'replicas', type: 'number', min: 1}), 'Default: 3, or all brokers if fewer'),
        field('Keep records for', input({name: 'max_age'}), 'Such as 12h or 7d. Default: for ever'),
        field('Keep at most', input({name: 'max_bytes'}), 'Such as 10GiB a log. Default: everything'))),
  ];
  choose(KINDS.single);
  return page;
}

function choice(value, kind, choose) {
  const log = shards => el('span', {class: 'tiles'},
    Array.from(shards, (shard, offset) => el('span', {class: `tile of-shard-${shard}`}, offset)));
  return el('label', {class: 'card'},
    el('span', {},
      el('input', {type: 'radio', name: 'kind', value, checked: kind === KINDS.single, change: () => choose(kind)}),
      el('strong', {}, kind.title)),
    el('span', {}, kind.text),
    el('span', {class: 'sketch', 'aria-hidden': 'true'}, kind.sketch.map(log)));
}

function settingsOf({kind, shards, replicas, max_age, max_bytes}) {
  return {
    ordering: KINDS[kind].ordering,
    shards: Number(shards ?? 1),
    replicas: replicas ? Number(replicas) : undefined,
    retention: {max_age: max_age.trim() || undefined, max_bytes: max_bytes.trim() || undefined},
  };
}
