// Every move asks first. The dialog shows the task as it is now, and the move applies only to that version of it.

import { get, send, taskPath } from './api.js';
import { h, render } from './dom.js';
import { STATUSES, number, shellText } from './format.js';
import { formDialog, taskList } from './forms.js';
import { commandOf } from './parts.js';

const OVERRIDE = 'This takes the task from its worker, whose own report will be refused. The override is recorded.';

async function read(id, { frees }) {
  const [{ task }, waiting] = await Promise.all([get(`/page/tasks/${id}`), frees && get(`/page/tasks/${id}/waiting`)]);
  return { task, waiting };
}

function movedOn(task) {
  return new Error(`it has changed meanwhile, and is now in ${STATUSES[task.status].name}`);
}

/** `shown` is the task as the user saw it. Resolves to the moved task, or to undefined if they left it. */
export async function askToMove(shown, name, move, force) {
  const { label, path = name, body, asks, danger } = move;
  let seen = await read(shown.id, move);
  if (seen.task.status !== shown.status) throw movedOn(seen.task);
  let facts;

  async function save(elements) {
    const text = asks && elements.text.value.trim() ? { [asks.field]: elements.text.value } : {};
    try {
      return await send('POST', taskPath(shown.id, path), { ...body, ...text, ...(force && { force }), if_version: seen.task.version });
    } catch (error) {
      if (!['stale_version', 'wrong_status'].includes(error.code)) throw error;
      const now = await read(shown.id, move);
      if (now.task.version === seen.task.version) throw error;
      if (now.task.status !== shown.status) throw movedOn(now.task);
      seen = now;
      render(facts, about(seen, move, force));
      throw new Error(`nothing was done: #${shown.id} has changed since you opened this. It is shown above as it is now`);
    }
  }

  return formDialog({
    title: `${label} #${shown.id}`,
    verb: label,
    danger: danger || force,
    fields: [
      seen.task.version !== shown.version && h('p.caution', null, 'This task has just changed. Here it is as it is now.'),
      h('div.about', { drawn: (element) => (facts = element) }, about(seen, move, force)),
      asks && h('label.field', null, asks.label, h('textarea', { name: 'text', rows: 4, required: asks.required, autofocus: true })),
    ],
    save,
  });
}

function about({ task, waiting }, { says, runs, frees }, force) {
  const said = { blocked: task.last_error, failed: task.last_error, review: task.result }[task.status];
  const command = runs && shellText(commandOf(task));
  // Work that asks for review frees nothing until it is approved.
  const next = waiting && !(frees === 'after_success' && task.review && task.status !== 'review') ? waiting[frees] : [];
  return [
    h('p.subject', null, task.title),
    said && h('blockquote', { tabindex: 0 }, said),
    force && h('p', null, OVERRIDE),
    h('p', null, says),
    command && h('pre.code', { tabindex: 0 }, command),
    next.length > 0 && [h('p', null, next.length > 1 ? 'These wait for nothing else, and can then start:' : 'This waits for nothing else, and can then start:'), taskList(next)],
    waiting?.unchecked > 0 && h('p.aside', null, `${number(waiting.unchecked)} more tasks come after it, and some of them may start too.`),
  ];
}
