// Appends one record. Sending the same input again after a failure cannot write it twice.

import {request, topicPath} from './api.js';
import {el} from './dom.js';
import {field, form, input, offer, select} from './form.js';

export function appendForm(topic, signal) {
  const value = el('textarea', {name: 'value', rows: 3, spellcheck: 'false'});
  const encoding = select({name: 'encoding', change: () => offer(value, encoding.value !== 'null')},
    {text: 'Text, exactly as typed', base64: 'Base64, for any bytes', null: 'Null: no value'});
  let unanswered = null;

  async function submit(values) {
    const body = {records: [recordOf(values)], if: {topic_id: topic.id}};
    if (unanswered?.text !== JSON.stringify(body)) {
      unanswered = {text: JSON.stringify(body), key: `console-${crypto.getRandomValues(new BigUint64Array(2))}`};
    }
    const headers = {'Idempotency-Key': unanswered.key};
    const {results: [{shard, offset}]} =
      await request('POST', `${topicPath(topic.name)}/records`, {signal, headers, body}).catch(explain);
    unanswered = null;
    return `Appended at offset ${offset}${shard === undefined ? '' : ` of shard ${shard}`}.`;
  }

  function explain(failure) {
    if (failure.outcome === 'unknown') {
      failure.message += '. The record may have been written. Sent again unchanged within '
        + `${topic.idempotency_window}, it will not be written twice.`;
    }
    throw failure;
  }

  return form({label: 'Append', action: 'Append', submit},
    el('div', {class: 'fields'},
      field('Key', input({name: 'key', placeholder: 'none'})),
      field('The value is', encoding),
      field('Headers', el('textarea', {name: 'headers', rows: 1, placeholder: 'name=value, one a line'}))),
    field('Value', value));
}

function recordOf({key, encoding, value, headers}) {
  return {
    ...(key !== '' && {key}),
    ...(encoding === 'base64' ? {value_base64: value.replace(/\s/g, '')} : {value: value ?? null}),
    headers: headers.split('\n').filter(line => line.trim() !== '').map(headerOf),
  };
}

function headerOf(line) {
  const equals = line.indexOf('=');
  if (equals < 1) {
    throw new Error(`The header '${line}' is not written as name=value.`);
  }
  return {name: line.slice(0, equals), value: line.slice(equals + 1)};
}
