// Where to start reading. A seek is `{shard, start}`: a shard, or "" for all, and the query of the first read.

import {el} from './dom.js';
import {field, input, offer, select, valuesOf} from './form.js';

const RECORDS_AT_FIRST = 50;

/** The seek in the page's address, or else the topic's last records. */
export function seekIn(query, topic) {
  const shard = topic.ordering === 'sharded' && /^\d+$/.test(query.get('shard')) ? query.get('shard') : '';
  const start = ['from', 'since', 'last'].find(name => query.has(name));
  const logs = logsOf(topic, shard);
  return {shard, start: start ? {[start]: query.get(start)} : {last: Math.ceil(RECORDS_AT_FIRST / logs)}};
}

export const logsOf = (topic, shard) => topic.ordering === 'sharded' && shard === '' ? topic.shards : 1;

export function seekForm(topic, {shard, start}, onSeek) {
  const isSharded = topic.ordering === 'sharded';
  const whole = {type: 'number', min: 0, required: true};
  const kind = select({name: 'kind', change: offerFields},
    {last: 'Near the end', earliest: 'At the beginning', from: 'At an offset', since: 'At a time'});
  const shardInput = input({name: 'shard', type: 'number', min: 0, max: topic.shards - 1, value: shard});
  const inputs = {
    last: input({...whole, name: 'last', value: start.last ?? RECORDS_AT_FIRST}),
    from: input({...whole, name: 'from', value: Number.isInteger(Number(start.from)) ? start.from : 0}),
    since: input({name: 'since', required: true, value: start.since ?? new Date().toISOString(), size: 26}),
  };

  function offerFields() {
    Object.entries(inputs).forEach(([name, control]) => offer(control, name === kind.value));
    // Each shard has offsets of its own.
    shardInput.required = kind.value === 'from';
    shardInput.placeholder = shardInput.required ? '' : 'all';
  }

  function submit(event) {
    event.preventDefault();
    const values = valuesOf(event.target);
    const chosen = values.kind === 'earliest' ? {from: 'earliest'} : {[values.kind]: values[values.kind].trim()};
    onSeek({shard: values.shard ?? '', start: values.kind === 'since' ? {since: asTime(chosen.since)} : chosen});
  }

  const element = el('form', {class: 'toolbar', 'aria-label': 'Seek', submit},
    isSharded && field('Shard', shardInput),
    field('Start', kind),
    field(isSharded ? 'Records of each shard' : 'Records', inputs.last),
    field('Offset', inputs.from),
    field('Time, UTC unless it says', inputs.since),
    el('button', {}, 'Seek'));
  kind.value = start.from === 'earliest' ? 'earliest' : Object.keys(start)[0];
  offerFields();
  return element;
}

/** Lets a time be given as the table shows it, or with less of it. Any other form is for the broker to judge. */
function asTime(text) {
  const [matches, day, minute = '00:00', second = ':00'] =
    text.match(/^(\d{4}-\d\d-\d\d)(?:[ T](\d\d:\d\d)(:[\d.]+)?)?$/) ?? [];
  return matches ? `${day}T${minute}${second}Z` : text;
}
