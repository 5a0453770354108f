// Numbers and times as people read them.

const WHOLE = new Intl.NumberFormat('en');
const ROUGH = new Intl.NumberFormat('en', {notation: 'compact', maximumSignificantDigits: 3});
const BRIEF = new Intl.NumberFormat('en', {maximumSignificantDigits: 3});
const BYTE_UNITS = ['B', 'KiB', 'MiB', 'GiB', 'TiB'];

export const count = number => number === null || number === undefined ? '–' : WHOLE.format(number);

export const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? '' : 's'}`;

export const roughly = number => ROUGH.format(number);

export const millis = number => `${BRIEF.format(number)} ms`;

export function bytes(number) {
  const power = Math.min(Math.floor(Math.log2(Math.max(number, 1)) / 10), BYTE_UNITS.length - 1);
  return `${power === 0 ? Math.round(number) : BRIEF.format(number / 1024 ** power)} ${BYTE_UNITS[power]}`;
}

export const utc = epochMillis => new Date(epochMillis).toISOString().replace('T', ' ').replace('Z', '');
