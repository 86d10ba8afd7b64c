// The bar that acts on the selected cards.

import { query, send, taskPath } from './api.js';
import { h } from './dom.js';
import { NAME, NUMBER, TIME, inputs, seconds } from './fields.js';
import { number, plural, sentence, sum } from './format.js';
import { confirm, recordForm, taskList } from './forms.js';
import { iconButton } from './parts.js';
import { select, selectAll, selection } from './selection.js';
import { app, filters, state } from './state.js';
import { announce, complain } from './toast.js';

const UNFINISHED = ['triage', 'todo', 'ready', 'running', 'review', 'blocked'];
const ENDED = ['done', 'failed', 'skipped', 'cancelled'];

/** An action that is `oneByOne` is offered only for cards that were picked. */
const ACTIONS = {
  promote: { verb: 'Promote', done: 'Promoted', suits: ['triage'], oneByOne: true, says: 'They join the queue, and can start at once.' },
  approve: { verb: 'Approve', done: 'Approved', suits: ['review'], oneByOne: true, says: 'They become done, without a merge, and the tasks that wait for them can start.' },
  retry: { verb: 'Retry', done: 'Retried', suits: ['failed', 'cancelled'], says: 'They get fresh attempts and can start at once. Tasks that were skipped because of them follow.' },
  edit: { verb: 'Edit', done: 'Changed', suits: ['triage', 'todo', 'ready', 'blocked', 'failed', 'skipped', 'cancelled'] },
  cancel: { verb: 'Cancel', done: 'Cancelled', suits: UNFINISHED, danger: true, says: 'Their workers are stopped, and the tasks that need them are skipped.' },
  archive: { verb: 'Archive', done: 'Archived', suits: ENDED, danger: true, says: 'They leave the board. Only a retry brings one back.' },
};
const FIELDS = [
  { name: 'lane', label: 'Lane', ...NAME, autofocus: true },
  { name: 'priority', label: 'Priority', ...NUMBER },
  { name: 'batch', label: 'Batch', ...NAME },
  { name: 'max_attempts', label: 'Attempts', ...NUMBER },
  { name: 'timeout', label: 'Timeout', ...seconds('timeout_seconds'), hint: '90s, 5m, 1h30m' },
  { name: 'not_before', label: 'Not before', ...TIME },
];

function picked({ suits }) {
  return selection.all ? [] : [...selection.tasks.values()].filter((task) => suits.includes(task.status));
}

function countFor(action, counts) {
  if (!selection.all) return picked(action).length;
  return action.oneByOne ? 0 : sum(action.suits.map((status) => counts[status]));
}

export function bulkBar({ counts }) {
  if (!selection.on) return null;
  const matches = sum(Object.values(counts));
  const chosen = selection.all ? matches : selection.tasks.size;
  const button = ([name, action]) => {
    const count = countFor(action, counts);
    return count > 0 && h('button.small', { key: name, 'data-bulk': name, onclick: () => perform(name, action, count) }, action.verb, h('span.count', null, number(count)));
  };
  return h(
    'div.bulk',
    { role: 'group', 'aria-label': 'Selection' },
    h('strong', { role: 'status' }, chosen ? `${number(chosen)} selected` : 'Pick cards'),
    chosen < matches && h('button.link', { id: 'select-all', onclick: selectAll }, `Select all ${number(matches)}`),
    h('div.actions', null, Object.entries(ACTIONS).map(button)),
    iconButton('close', 'Stop selecting (Esc)', () => select(false)),
  );
}

async function perform(name, action, count) {
  const { verb, says, danger, suits } = action;
  const tasks = picked(action);
  const { q, ...scope } = filters();
  const everyMatch = selection.all;
  const run = (body = {}) => (everyMatch ? send('POST', `/api/v1/bulk/${name}${query({ ...scope, status: suits })}`, body) : changeEach(name, tasks, body));
  const title = `${verb} ${plural(count, 'task')}`;
  const where = Object.entries(scope).filter(([, value]) => value).map((pair) => pair.join(' ')).join(', ');
  const subject = everyMatch && `Every task ${where ? `with ${where}` : 'on the whole board'} that is ${suits.join(', ').replace(/, (?=\w+$)/, ' or ')} when you confirm.`;
  const outcome = await (name === 'edit' ? edit(title, subject, tasks, run) : confirm({ title, subject, says, tasks, verb: title, danger, run: () => run() }));
  if (!outcome) return;
  const { changed, refused, reasons = ['they changed meanwhile, or are in a state that does not allow it'] } = outcome;
  const summary = `${action.done} ${plural(changed, 'task')}`;
  if (refused) complain(`${summary}, and left ${number(refused)}`, { message: reasons.slice(0, 3).map(sentence).join(' ') });
  else announce(summary);
  if (everyMatch || !selection.tasks.size) select(false);
  app.refresh();
}

function edit(title, subject, tasks, run) {
  const layout = [subject && h('p.subject', null, subject), taskList(tasks), inputs(FIELDS, {}), h('p.aside', null, 'A field that you leave empty stays as it is in each task.')];
  function save(changes) {
    if (!Object.keys(changes).length) throw new Error('fill in what should change');
    return run(changes);
  }
  return recordForm({ title, draft: 'Edit several', kind: 'editor', verb: 'Save', fields: FIELDS, layout, save });
}

/**
 * Each task is changed only if it is as it was shown, and then leaves the selection. The newest go first, as they are
 * usually the children: cancelling a parent would skip them, or let one that runs after any outcome start.
 */
async function changeEach(name, tasks, body) {
  const reasons = [];
  let changed = 0;
  for (const { id, version } of tasks.toSorted((a, b) => b.id - a.id)) {
    try {
      await send(name === 'edit' ? 'PATCH' : 'POST', name === 'edit' ? taskPath(id) : taskPath(id, name), { ...body, if_version: version });
      selection.tasks.delete(id);
      changed++;
    } catch (error) {
      // A bad field or a dead server would fail every task alike, so the form stays open.
      if (!changed && ![404, 409].includes(error.status)) throw error;
      reasons.push(error.code === 'stale_version' ? `#${id} has changed since you picked it` : `#${id}: ${error.message}`);
    }
  }
  return { changed, refused: reasons.length, reasons };
}
