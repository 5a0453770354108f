// All of one record, in a dialog.

import {el} from './dom.js';
import {exactBytes} from './exact-text.js';
import {counted, utc} from './format.js';

/** Megabytes of text would freeze the page. The rest is there to save. */
const MOST_CHARACTERS = 60_000;
const MOST_HEADERS = 100;
const HEADER_CHARACTERS = 1000;

export function showDetails(topic, record) {
  const place = [topic.name, 'shard' in record && `shard ${record.shard}`, `offset ${record.offset}`].filter(Boolean);
  const headers = record.headers ?? [];
  const part = name => {
    const bytes = bytesOf(record[name], record[`${name}_base64`]);
    const file = [...place, name].join('-').replaceAll(' ', '-');
    return [
      el('dt', {}, name, bytes?.length > 0 &&
        el('button', {class: 'link', click: () => save(bytes, file)}, `Save ${counted(bytes.length, 'byte')}`)),
      el('dd', {}, exactBytes(record[name], record[`${name}_base64`], MOST_CHARACTERS)),
    ];
  };

  const dialog = el('dialog', {'aria-label': 'Record', close: () => dialog.remove()},
    el('div', {class: 'heading'},
      el('h2', {}, place.join(', ')),
      el('button', {click: () => dialog.close()}, 'Close')),
    el('dl', {},
      el('dt', {}, 'time'), el('dd', {}, `${utc(record.timestamp)} UTC, or ${record.timestamp}`),
      part('key'),
      part('value'),
      headers.length > 0 && el('dt', {}, 'headers'),
      headers.slice(0, MOST_HEADERS).map(header),
      headers.length > MOST_HEADERS && el('dd', {}, `and ${counted(headers.length - MOST_HEADERS, 'header')} more`)));
  document.querySelector('main').append(dialog);
  dialog.showModal();
}

const header = ({name, name_base64, value, value_base64}) => el('dd', {},
  exactBytes(name, name_base64, HEADER_CHARACTERS), ' = ', exactBytes(value, value_base64, HEADER_CHARACTERS));

function bytesOf(text, base64) {
  if (typeof base64 === 'string') {
    return Uint8Array.from(atob(base64), byte => byte.charCodeAt(0));
  }
  return typeof text === 'string' ? new TextEncoder().encode(text) : null;
}

function save(bytes, name) {
  const href = URL.createObjectURL(new Blob([bytes], {type: 'application/octet-stream'}));
  el('a', {href, download: name}).click();
  URL.revokeObjectURL(href);
}
