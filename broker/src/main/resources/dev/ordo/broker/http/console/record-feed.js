// Reads a log, or all the shards of a topic, a page at a time. It asks for the next page only when the last has been
// drawn, so nothing queues up in the browser however fast records arrive.

import {get} from './api.js';
import {pause} from './live.js';

export const PAGE_RECORDS = 200;

/** A page at the tail has room for one record of each shard, however many there are. */
const TAIL_RECORDS = 1000;

/** The broker's 1 MiB hold at least so many. */
const TAIL_CHARACTERS = 300_000;

/** A page can also stop short of the tail for other reasons, such as one shard's change of leader. */
const isFull = records => records.length >= TAIL_RECORDS || JSON.stringify(records).length >= TAIL_CHARACTERS;

const WAIT = '15s';
const DRAW_EVERY_MILLIS = 200;
const RETRY_MILLIS = 1000;

export class RecordFeed {
  #path;
  #logs;
  #position;

  /** The start is the query of the first read, such as `{last: 50}`. */
  constructor(path, logs, start) {
    this.#path = `${path}/records`;
    this.#logs = logs;
    this.#position = start;
  }

  next(signal) {
    return this.#read(signal, {...this.#position, limit: PAGE_RECORDS});
  }

  /**
   * Yields `{records}` as they arrive, with `skipped` if it has left out some before them to keep up, and `{trouble}`
   * before it tries again from the same place. It throws a failure that will not pass.
   */
  async* follow(signal) {
    for (;;) {
      try {
        const {records, caught_up} = await this.#read(signal, {...this.#position, limit: TAIL_RECORDS, wait: WAIT});
        yield {records};
        if (!caught_up && isFull(records)) {
          yield* this.#skipToTail(signal, Math.min(records.length, PAGE_RECORDS));
        }
        await pause(DRAW_EVERY_MILLIS);
      } catch (failure) {
        if (!failure.retriable) {
          throw failure;
        }
        yield {trouble: failure};
        await pause(RETRY_MILLIS);
      }
    }
  }

  /** `restart` says that the records may overlap those before them. */
  async* #skipToTail(signal, recordsThatFit) {
    const last = Math.max(1, Math.floor(recordsThatFit / this.#logs));
    const {records, caught_up} = await this.#read(signal, {last, limit: TAIL_RECORDS});
    yield {restart: true, skipped: true, records};
    if (!caught_up) {
      const latest = await this.#read(signal, {from: 'latest'});
      yield {skipped: true, records: latest.records};
    }
  }

  async #read(signal, query) {
    const page = await get(this.#path, signal, query);
    this.#position = {cursor: page.cursor};
    // Shards come in turns. Their timestamps never go back, and the sort is stable, so each keeps its order.
    if (this.#logs > 1) {
      page.records.sort((one, other) => one.timestamp - other.timestamp);
    }
    return page;
  }
}
