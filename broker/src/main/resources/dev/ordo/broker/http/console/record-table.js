// The records on show, oldest first. It keeps only the newest of those that it is given.

import {el, tableHead, tableRow} from './dom.js';
import {exactBytes} from './exact-text.js';
import {utc} from './format.js';
import {showDetails} from './record-details.js';
import {PAGE_RECORDS} from './record-feed.js';

/** A row holds its whole record, for the details. */
const MOST_CHARACTERS_KEPT = 16 << 20;

const KEY_CHARACTERS = 60;
const VALUE_CHARACTERS = 300;

export class RecordTable {
  #columns;
  #body = el('tbody');

  /** For each row, the length of its record. */
  #sizes = [];

  constructor(topic) {
    const open = record => el('button',
      {class: 'link', title: 'Show all of it', tabindex: -1, click: () => showDetails(topic, record)},
      record.offset);
    this.#columns = [
      topic.ordering === 'sharded' && {title: 'Shard', class: 'number', cell: record => record.shard},
      {title: 'Offset', class: 'number', cell: open},
      {title: 'Time, UTC', class: 'time', cell: record => utc(record.timestamp)},
      {title: 'Key', class: 'key', cell: record => exactBytes(record.key, record.key_base64, KEY_CHARACTERS)},
      {title: 'Value', class: 'value', cell: record => exactBytes(record.value, record.value_base64, VALUE_CHARACTERS)},
      {title: 'Headers', class: 'number', cell: record => record.headers?.length},
    ].filter(Boolean);
    const keydown = event => this.#moveFocus(event);
    this.element = el('div',
      {class: 'card scroll records', role: 'region', 'aria-label': 'Records', tabindex: 0, keydown},
      el('table', {}, tableHead(this.#columns), this.#body));
  }

  get isEmpty() {
    return this.#sizes.length === 0;
  }

  clear() {
    this.#body.replaceChildren();
    this.#sizes = [];
  }

  add(records) {
    for (const record of records.slice(-PAGE_RECORDS)) {
      this.#addRow(tableRow(this.#columns, record), JSON.stringify(record).length);
    }
  }

  addGap() {
    const text = 'Records were left out here, to keep up. Seek to see them.';
    this.#addRow(el('tr', {class: 'gap'}, el('td', {colspan: this.#columns.length}, text)), 0);
  }

  /** Keeps the newest row in view through a change, unless the user has scrolled away from it. */
  keepingEndInView(change) {
    const {scrollHeight, scrollTop, clientHeight} = this.element;
    change();
    if (scrollHeight - scrollTop - clientHeight < 40) {
      this.scrollToEnd();
    }
  }

  scrollToEnd() {
    this.element.scrollTop = this.element.scrollHeight;
  }

  /** The arrow keys go through the records, so that Tab can go past them. */
  #moveFocus(event) {
    const step = {ArrowDown: 1, ArrowUp: -1}[event.key];
    if (step) {
      event.preventDefault();
      const buttons = [...this.#body.querySelectorAll('button')];
      const at = buttons.indexOf(document.activeElement);
      (at < 0 ? buttons.at(step > 0 ? 0 : -1) : buttons[at + step])?.focus();
    }
  }

  #addRow(row, size) {
    this.#body.append(row);
    this.#sizes.push(size);
    const isOverFull = () =>
      this.#sizes.length > PAGE_RECORDS || this.#sizes.reduce((sum, each) => sum + each) > MOST_CHARACTERS_KEPT;
    while (this.#sizes.length > 1 && isOverFull()) {
      this.#body.firstChild.remove();
      this.#sizes.shift();
    }
  }
}
