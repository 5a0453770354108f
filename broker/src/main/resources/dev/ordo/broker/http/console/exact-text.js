// Shows stored bytes so that two values which differ look different. Nothing is parsed, so 9007199254740993 and 10.50
// stay as they are. What the console adds is boxed, and so cannot be taken for the value's own text.

import {el} from './dom.js';
import {counted} from './format.js';

/** Controls, marks of direction, spaces other than the plain one, and all else that draws nothing. */
const INVISIBLE = String.raw`(?:(?! )[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])+`;

/** Words that are written from right to left. Left in the line, they would reorder the digits and signs around them. */
const LEFTWARD_LETTER =
  String.raw`[[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]--\p{C}]`;
const LEFTWARD = `${LEFTWARD_LETTER}+(?: ${LEFTWARD_LETTER}+)*`;

const PIECES = new RegExp(`(?<invisible>${INVISIBLE})|(?<leftward>${LEFTWARD})`, 'gv');
const ESCAPES = {'\n': '\\n', '\r': '\\r', '\t': '\\t'};

/**
 * A key's, a value's or a header's bytes, from the API's two fields for them.
 *
 * @param most how many characters to show; a byte of binary takes three
 */
export function exactBytes(text, base64, most) {
  if (typeof base64 === 'string') {
    return hex(base64, most);
  } else if (typeof text !== 'string') {
    return tag('null');
  } else if (text === '') {
    return tag('empty');
  }
  const splitsPair = text.codePointAt(most - 1) > 0xffff;
  const shown = text.slice(0, splitsPair ? most + 1 : most);
  return [exactText(shown), shown.length < text.length && tag('cut short')];
}

export function exactText(text) {
  const pieces = [];
  let done = 0;
  for (const {0: piece, index, groups} of text.matchAll(PIECES)) {
    pieces.push(text.slice(done, index), groups.invisible ? escapes(piece) : el('bdi', {}, piece));
    done = index + piece.length;
  }
  return el('span', {class: 'exact'}, pieces, text.slice(done));
}

export const tag = text => el('span', {class: 'tag'}, text);

function escapes(characters) {
  const escape = character =>
    ESCAPES[character] ?? `U+${character.codePointAt(0).toString(16).toUpperCase().padStart(4, '0')}`;
  const box = el('span', {class: 'escape'}, Array.from(characters, escape).join(' '));
  return [box, characters.includes('\n') && el('br')];
}

function hex(base64, most) {
  const binary = atob(base64);
  const pairs = Array.from(binary.slice(0, most / 3), byte => byte.charCodeAt(0).toString(16).padStart(2, '0'));
  return [
    tag(`binary, ${counted(binary.length, 'byte')}`),
    el('span', {class: 'hex'}, pairs.join(' ')),
    pairs.length < binary.length && tag('cut short'),
  ];
}
