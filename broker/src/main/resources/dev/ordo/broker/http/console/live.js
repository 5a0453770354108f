// Parts of a page that keep themselves current.

import {complaint, el, fill} from './dom.js';

const REFRESH_MILLIS = 2000;

/**
 * An element that shows `draw(await load())`, over and over. It is drawn again only when the data has changed, so that
 * a selection lasts. While loading fails, the last drawing stays, dimmed, under the reason.
 */
export function live(signal, load, draw) {
  const trouble = el('div');
  const content = el('div', {}, el('p', {class: 'quiet'}, 'Loading…'));
  let drawn;

  async function refresh() {
    const data = await load();
    const text = JSON.stringify(data);
    if (text !== drawn) {
      keepingPlace(content, () => fill(content, draw(data)));
      drawn = text;
    }
  }

  async function run() {
    while (!signal.aborted) {
      const failure = await refresh().catch(thrown => thrown);
      if (trouble.textContent !== (failure?.message ?? '')) {
        fill(trouble, failure && complaint(failure.message));
      }
      content.classList.toggle('stale', Boolean(failure));
      content.hidden = drawn === undefined;
      await pause(REFRESH_MILLIS);
    }
  }

  run();
  return el('div', {}, trouble, content);
}

/** An element that shows `draw(await load())` as soon as loading succeeds, and is then left alone. */
export function once(signal, load, draw) {
  let loaded;
  return live(signal, async () => loaded ??= await load(), draw);
}

/** Waits so long, and then until the tab is in view: a hidden one has no animation frames, and should cost nothing. */
export const pause = millis => new Promise(resolve => setTimeout(() => requestAnimationFrame(resolve), millis));

/** Gives the focus and the sideways scrolling back to what replaces the elements that had them. */
function keepingPlace(container, redraw) {
  const focused = container.contains(document.activeElement) && document.activeElement.getAttribute('href');
  const scrolled = [...container.querySelectorAll('.scroll')].map(area => area.scrollLeft);
  redraw();
  container.querySelectorAll('.scroll').forEach((area, i) => area.scrollLeft = scrolled[i] ?? 0);
  if (focused) {
    container.querySelector(`a[href="${CSS.escape(focused)}"]`)?.focus({preventScroll: true});
  }
}
