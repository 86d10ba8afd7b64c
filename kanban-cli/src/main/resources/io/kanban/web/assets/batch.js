// One batch: its verdict, what went wrong first, and what can be done about it.

import { get, query, request, send, taskPath } from './api.js';
import { batchPath, crumbs, durationOf, pageButtons, pageStarts, screenLink, startOf, verdictPill } from './batchparts.js';
import { ENDED, countText, present, total } from './counts.js';
import { h } from './dom.js';
import { duration, number, plural } from './format.js';
import { confirm } from './forms.js';
import { holderRow } from './holders.js';
import { taskLink } from './parts.js';
import { NO_FILTERS, app, link } from './state.js';
import { plain } from './textlog.js';
import { timeline } from './timeline.js';
import { announce } from './toast.js';

const ROWS = 100;
const LOG_LINES = 8;

export async function loadBatch(name) {
  const offset = Number(pageStarts().at(-1) ?? 0);
  const data = await get(batchPath(name, 'timeline'), { offset, limit: ROWS });
  const [first] = data.causes;
  return { ...data, offset, logEnd: first?.status === 'failed' && (await logEnd(first.id)) };
}

async function logEnd(id) {
  try {
    const text = await (await request('GET', taskPath(id, 'log') + query({ tail_bytes: 4096 }))).text();
    return plain(text).trimEnd().split('\n').slice(-LOG_LINES).join('\n');
  } catch (error) {
    if (error.status === 404) return null;
    throw error;
  }
}

export function drawBatch(data) {
  const { batch, rows, offset, row_count: count } = data;
  const next = offset + ROWS < count ? offset + ROWS : null;
  return h(
    'div.sheet.wide',
    null,
    heading(data),
    causes(data),
    h(
      'section.box',
      { 'aria-label': 'Timeline' },
      h('header', null, h('h3', null, 'Timeline'), data.critical_path.length > 0 && h('span.aside.critical-key', null, 'On the critical path')),
      timeline(rows),
      pageButtons(next, `${number(offset + 1)}–${number(offset + rows.length)} of ${number(count)}`, ['Previous page', 'Next page']),
    ),
    criticalPath(data.critical_path),
  );
}

function heading(data) {
  const { batch } = data;
  const { counts, pipeline } = batch;
  const inView = (view) => link({ view, ...NO_FILTERS, batch: batch.name, task: '' });
  return [
    h(
      'header.heading',
      null,
      h('div', null, crumbs([pipeline, screenLink({ pipeline })]), h('h2', null, batch.name)),
      h(
        'div.actions',
        null,
        counts.failed > 0 && h('button.primary', { key: 'failed', id: 'retry-failed', onclick: () => retry(data, 'failed') }, 'Retry what failed'),
        counts.cancelled > 0 && h('button', { key: 'cancelled', id: 'retry-cancelled', onclick: () => retry(data, 'cancelled') }, 'Retry what was cancelled'),
        !batch.ended_at && h('button', { key: 'cancel', id: 'cancel-batch', onclick: () => cancel(batch) }, 'Cancel batch'),
      ),
    ),
    h(
      'div.standing',
      null,
      verdictPill(batch),
      h('span', null, 'Started ', startOf(batch)),
      h('span', null, batch.ended_at ? `Took ${durationOf(batch)}` : `${durationOf(batch)} so far`),
      h('span', null, present(counts).map((status) => countText(counts, status)).join(' · ')),
      h('span.spacer'),
      h('a', { href: inView('board') }, 'Cards'),
      h('a', { href: inView('graph') }, 'Graph'),
      h('a', { href: screenLink({ pipeline, compare: '1' }) }, 'Side by side'),
    ),
  ];
}

function causes({ batch, causes: all, logEnd: log }) {
  if (!all.length) return null;
  const [{ status }] = all;
  const title = status === 'failed' ? 'Root failure' : ENDED.includes(status) ? 'Why tasks were skipped' : 'Waiting for you';
  const unlisted = batch.counts.failed - all.filter((cause) => cause.status === 'failed').length;
  return h(
    'section.box.causes',
    { 'aria-label': title },
    h('header', null, h('h3', null, title), batch.counts.failed > 1 && h('span.aside', null, 'In the order in which they failed')),
    h('ul', { 'data-steady': true }, all.map((cause, index) => holderRow(cause, index === 0 && log && h('pre.log', { tabindex: 0, role: 'group', 'aria-label': 'End of its log' }, log)))),
    unlisted > 0 && h('p.aside', null, `And ${plural(unlisted, 'more failure')}.`),
  );
}

function criticalPath({ tasks, length, seconds }) {
  return length > 0 && h(
    'section.box.path',
    { 'aria-label': 'Critical path' },
    h('header', null, h('h3', null, `Critical path, ${duration(seconds, true)}`), h('span.aside', null, 'The chain that ran longest. More workers would not shorten it.')),
    h('ol.rows', { 'data-steady': true }, tasks.map((task) => h('li', { key: task.id }, taskLink(task), h('span.aside', null, duration(task.seconds, true))))),
    length > tasks.length && h('p.aside', null, `And ${plural(length - tasks.length, 'more task')}.`),
  );
}

async function changeAll(verb, filter, done) {
  try {
    const { changed, refused } = await send('POST', `/api/v1/bulk/${verb}${query(filter)}`);
    announce(`${done} ${plural(changed, 'task')}${refused ? `; ${number(refused)} could not be` : ''}`);
  } finally {
    app.refresh();
  }
}

function retry({ batch, rows, causes: all }, status) {
  const known = new Map([...all, ...rows.flatMap((row) => row.task ?? [])].map((task) => [task.id, task]));
  const count = batch.counts[status];
  confirm({
    title: status === 'failed' ? 'Retry what failed' : 'Retry what was cancelled',
    subject: batch.name,
    says: `${plural(count, `${status} task`)} will run again, and so will what was skipped because of ${count === 1 ? 'it' : 'them'}. What is done stays done.`,
    tasks: [...known.values()].filter((task) => task.status === status),
    count,
    verb: 'Retry',
    run: () => changeAll('retry', { batch: batch.name, status }, 'Retried'),
  });
}

function cancel({ name, counts }) {
  const stopped = counts.running ? `, and the work of the ${number(counts.running)} running is stopped` : '';
  confirm({
    title: 'Cancel this batch',
    subject: name,
    says: `${plural(total(counts) - total(counts, ENDED), 'unfinished task')} will be cancelled${stopped}. What is done stays done.`,
    verb: 'Cancel batch',
    danger: true,
    run: () => changeAll('cancel', { batch: name }, 'Cancelled'),
  });
}
