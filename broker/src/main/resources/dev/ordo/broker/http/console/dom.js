// Makes elements. A string only ever becomes a text node or an attribute's value, never markup.

/** An attribute that is a function listens for the event of its name; one that is null or false is left out. */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') {
      element.addEventListener(name, value);
    } else if (isPresent(value)) {
      element.setAttribute(name, value === true ? '' : value);
    }
  }
  return fill(element, children);
}

/** Replaces the element's children. They may come in nested arrays. */
export function fill(element, ...children) {
  element.replaceChildren();
  children.flat(Infinity).filter(isPresent).forEach(child => element.append(child));
  return element;
}

/** Each column has a `title`, a function from a row to its `cell`, and perhaps a `class`. */
export function table(columns, rows) {
  return el('div', {class: 'card scroll'}, el('table', {},
    tableHead(columns),
    el('tbody', {}, rows.map(row => tableRow(columns, row)))));
}

export const tableHead = columns =>
  el('thead', {}, el('tr', {}, columns.map(column => el('th', {scope: 'col', class: column.class}, column.title))));

export const tableRow = (columns, row) =>
  el('tr', {}, columns.map(column => el('td', {class: column.class}, column.cell(row))));

export const section = (title, ...children) => el('section', {}, el('h2', {}, title), children);

/** The tone is `good`, `warn` or `bad`. */
export const badge = (text, tone) => el('span', {class: `badge ${tone}`}, text);

export const quiet = (...children) => el('span', {class: 'quiet'}, children);

export const empty = (...children) => el('p', {class: 'card empty'}, children);

export const complaint = text => el('p', {class: 'notice bad', role: 'alert'}, text);

const isPresent = value => value !== null && value !== undefined && value !== false;
