// The titled boxes and the tables that Health and Triggers are made of.

import { h } from './dom.js';
import { number } from './format.js';
import { iconButton } from './parts.js';
import { go, state } from './state.js';

export function box(title, note, ...content) {
  return h('section.box', { key: title, 'aria-label': title }, h('header', null, h('h2', null, title), h('div.aside', null, note)), content);
}

export function pill(tone, text) {
  return h('span.pill', { 'data-tone': tone }, text);
}

export function nothing(...text) {
  return h('p.nothing', null, text);
}

/**
 * A column is { head, cell(record) }, and may have a `kind`: count or buttons. `keyOf` names a record's row.
 * On a phone each row becomes a card, in which a cell shows its column's head.
 */
export function table(columns, records, keyOf) {
  const head = ({ head: text, kind }) => h('th', { class: kind, scope: 'col' }, h('span', null, text));
  const row = (record) => h('tr', { key: keyOf(record), 'data-name': keyOf(record) }, columns.map(({ head: text, kind, cell }) =>
    h('td', { class: kind, 'data-head': text }, cell(record))));
  return h(
    'div.records',
    { 'data-steady': true },
    h('table', null, h('thead', null, h('tr', null, columns.map(head))), h('tbody', null, records.map(row))),
  );
}

export function countColumn(head, count) {
  return { head, kind: 'count', cell: (record) => h('span', { class: !count(record) && 'none' }, number(count(record))) };
}

export function actionsColumn(buttons) {
  return { head: 'Actions', kind: 'buttons', cell: (record) => h('div', null, buttons(record)) };
}

/** A row's button. Its name says which row, for those who cannot see that. */
export function rowButton(text, subject, onclick) {
  return h('button.small', { key: text, 'aria-label': `${text} ${subject}`, onclick }, text);
}

/** `back` and `on` turn the page, and are false at that end. */
export function turner(text, back, on) {
  return (back || on) && h(
    'footer.pager',
    { 'data-repeats': true },
    iconButton('left', 'Previous page', back || null, { disabled: !back }),
    h('span', null, text),
    iconButton('right', 'Next page', on || null, { disabled: !on }),
  );
}

/** The page of a list that the address names. A view may have several lists. */
export function pageOf(list) {
  return /^\d{1,9}$/.exec(state.route[`${list}_page`])?.[0];
}

export function listTurner(list, { count, page, page_size: size }) {
  const end = Math.min(count, (page + 1) * size);
  const turn = (step) => () => go({ [`${list}_page`]: page + step || '' });
  return turner(`${number(page * size + 1)}–${number(end)} of ${number(count)}`, page > 0 && turn(-1), end < count && turn(1));
}
