// Seeks, pages through and follows a topic's records.

import {topicPath} from './api.js';
import {complaint, el, fill} from './dom.js';
import {PAGE_RECORDS, RecordFeed} from './record-feed.js';
import {RecordTable} from './record-table.js';
import {logsOf, seekForm, seekIn} from './seek-form.js';

export function recordBrowser(topic, pageSignal, query) {
  const records = new RecordTable(topic);
  const status = el('span', {class: 'quiet', role: 'status'});
  const trouble = el('div');
  const tail = el('input', {type: 'checkbox', name: 'tail', change: () => begin(tail.checked ? follow : rest)});
  const nextPage = el('button', {click: () => begin(turnPage)}, 'Next page');
  let feed;
  let reading = new AbortController();

  /** Ends whatever was reading, and lets the activity read instead. */
  async function begin(activity) {
    reading.abort();
    reading = new AbortController();
    const signal = AbortSignal.any([reading.signal, pageSignal]);
    fill(trouble);
    try {
      await activity(signal);
    } catch (failure) {
      if (!signal.aborted) {
        tail.checked = false;
        status.textContent = '';
        fill(trouble, complaint(failure.message));
      }
    }
  }

  /** A start near the end goes on with the tail. Any other stays where it was asked to be. */
  function seek({shard, start}) {
    const path = topicPath(topic.name) + (shard === '' ? '' : `/shards/${Number(shard)}`);
    const logs = logsOf(topic, shard);
    feed = new RecordFeed(path, logs, start);
    records.clear();
    begin(start.last <= Math.max(1, PAGE_RECORDS / logs) ? follow : turnPage);
  }

  async function turnPage(signal) {
    tail.checked = false;
    status.textContent = 'Reading…';
    const page = await feed.next(signal);
    if (page.records.length > 0) {
      records.clear();
      records.add(page.records);
      records.element.scrollTop = 0;
    }
    const end = records.isEmpty ? 'There are no records from there on.' : 'That is the end, for now.';
    status.textContent = page.caught_up ? end : 'There are more.';
  }

  async function follow(signal) {
    tail.checked = true;
    status.textContent = 'Waiting for records…';
    records.scrollToEnd();
    for await (const news of feed.follow(signal)) {
      fill(trouble, news.trouble && complaint(`${news.trouble.message}. Trying again…`));
      records.keepingEndInView(() => draw(news));
      if (news.records?.length > 0) {
        status.textContent = news.skipped ? 'Showing only the newest records, to keep up.' : 'Following.';
      }
    }
  }

  function draw({restart, skipped, records: arrived = []}) {
    if (restart) {
      records.clear();
    }
    if (skipped) {
      records.addGap();
    }
    records.add(arrived);
  }

  function rest() {
    status.textContent = 'Paused.';
  }

  function onSeek(chosen) {
    const address = new URLSearchParams({...(chosen.shard && {shard: chosen.shard}), ...chosen.start});
    history.replaceState(null, '', `#/topics/${topic.name}?${address}`);
    seek(chosen);
  }

  const first = seekIn(query, topic);
  seek(first);
  return [
    seekForm(topic, first, onSeek),
    trouble,
    records.element,
    el('div', {class: 'toolbar'}, el('label', {class: 'switch'}, tail, 'Live tail'), nextPage, status),
  ];
}
