// Forms that send one request at a time, and say what came of it.

import {complaint, el, fill} from './dom.js';

/** `submit` gets the fields' values by name, and may return a message. What it throws is shown, and the input stays. */
export function form({label, action, submit}, ...children) {
  const result = el('div', {role: 'status'});
  const button = el('button', {class: 'primary'}, action);
  const element = el('form', {'aria-label': label, class: 'card stacked', submit: onSubmit},
    children, el('div', {}, button), result);

  // A button that was really disabled would drop the keyboard's focus.
  async function onSubmit(event) {
    event.preventDefault();
    if (button.ariaDisabled) {
      return;
    }
    button.ariaDisabled = true;
    fill(result);
    try {
      const message = await submit(valuesOf(element));
      fill(result, message && el('p', {class: 'notice good'}, message));
    } catch (failure) {
      fill(result, complaint(failure.message));
    }
    button.ariaDisabled = null;
  }

  return element;
}

export const valuesOf = element => Object.fromEntries(new FormData(element));

export const field = (label, control, hint) =>
  el('label', {class: 'field'}, el('span', {}, label), control, hint && el('small', {}, hint));

export const input = attributes => el('input', {autocomplete: 'off', spellcheck: 'false', ...attributes});

/** The choices map each value to its text. */
export const select = (attributes, choices) =>
  el('select', attributes, Object.entries(choices).map(([value, text]) => el('option', {value}, text)));

/** Hides a field, and keeps its control from being checked or sent. */
export function offer(control, isOffered) {
  control.disabled = control.closest('label').hidden = !isOffered;
}
