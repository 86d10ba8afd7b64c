// Successive runs of a pipeline side by side: a column for each run, and a row for each task.

import { get } from './api.js';
import { batchPath, durationOf, runName, screenLink, verdictPill } from './batchparts.js';
import { countsText, present, total } from './counts.js';
import { h } from './dom.js';
import { openFold } from './folds.js';
import { STATUSES, duration, number } from './format.js';
import { icon } from './icons.js';
import { link } from './state.js';

export const SIDE_BY_SIDE = 7;
const ROWS = 100;
/** A task is marked as slow if it took this many times as long as it usually does, and at least a second longer. */
const SLOW = 1.5;

let loaded = new Map();

/** A run that has ended, and whose counts and times are as before, is not read again. */
export async function loadTimelines(runs) {
  const timelines = await Promise.all(runs.map((batch) =>
    (batch.ended_at && loaded.get(JSON.stringify(batch))) || get(batchPath(batch.name, 'timeline'), { limit: ROWS })));
  loaded = new Map(timelines.map((each) => [JSON.stringify(each.batch), each]));
  return timelines;
}

export function drawSideBySide(timelines) {
  const byPlace = timelines.map(({ rows }) => new Map(rows.map((row) => [row.place, row])));
  const column = ({ batch }) => h(
    'th',
    { key: batch.name, scope: 'col' },
    h('a', { href: screenLink({ name: batch.name }), title: batch.name }, runName(batch)),
    verdictPill(batch),
    h('span', null, durationOf(batch)),
  );
  const line = (place) => {
    const rows = byPlace.map((each) => each.get(place));
    const { title, depth } = rows.find(Boolean);
    const name = h('span', { title, style: `padding-left: ${Math.min(depth, 5) * 14}px` }, title);
    return h('tr', { key: place }, h('th', { scope: 'row' }, name), rows.map((row, index) => h('td', { key: timelines[index].batch.name }, cell(row, rows))));
  };
  return [
    h(
      'div.table',
      { 'data-steady': true },
      h('table.nights', null, h('thead', null, h('tr', null, h('th', { scope: 'col' }, 'Task'), timelines.map(column))), h('tbody', null, places(timelines).map(line))),
    ),
    timelines.some((each) => each.row_count > ROWS) && h('p.aside.cut-short', null, `Only the first ${ROWS} rows of each run are compared.`),
  ];
}

/** The newest run's order. A row that only older runs have goes after the one that it followed there. */
function places(timelines) {
  const all = [];
  for (const { rows } of timelines) {
    let at = -1;
    for (const { place } of rows) {
      if (all.includes(place)) at = all.indexOf(place);
      else all.splice(++at, 0, place);
    }
  }
  return all;
}

function cell(row, rows) {
  if (!row) return h('span.aside', { title: 'Not in this run' }, '–');
  const [status] = present(row.counts);
  const others = rows.filter((each) => each && each !== row && each.counts.done === total(each.counts)).map((each) => each.seconds).sort((a, b) => a - b);
  const usual = others[Math.floor((others.length - 1) / 2)];
  const slow = row.seconds > SLOW * usual && row.seconds > usual + 1;
  const longest = Math.max(...rows.map((each) => each?.seconds ?? 0), 0.001);
  const standing = row.task ? STATUSES[status].name : countsText(row.counts);
  const props = { 'data-tone': status, class: slow && 'slow', title: standing + (slow ? `. Slow: it usually takes ${duration(usual, true)}` : '') };
  const content = [
    icon(status),
    h('span', null, row.spans.length ? duration(row.seconds, true) : STATUSES[status].name),
    slow && icon('up'),
    !row.task && h('span.aside', null, status === 'done' ? `×${number(row.counts.done)}` : `${number(row.counts[status])}/${number(total(row.counts))}`),
    h('i', { style: `width: ${(100 * row.seconds) / longest}%` }),
  ];
  return row.task
    ? h('a.cell', { ...props, href: link({ task: row.task.id }), 'data-id': row.task.id }, content)
    : h('button.cell', { ...props, onclick: () => openFold(row) }, content);
}
