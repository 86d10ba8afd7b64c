// Which request a gesture means. Whether the move is legal is the board's to say, and its reason is shown.

import { send, taskPath } from './api.js';
import { modal } from './dialogs.js';
import { h } from './dom.js';
import { STATUSES } from './format.js';
import { formDialog } from './forms.js';
import { icon } from './icons.js';
import { reviewLink } from './merge-queue.js';
import { app } from './state.js';
import { announce, complain } from './toast.js';

const MOVES = {
  promote: { label: 'Promote' },
  approve: { label: 'Approve' },
  retry: { label: 'Retry' },
  archive: { label: 'Archive' },
  complete: { label: 'Mark done', forcible: true },
  release: { label: 'Release', forcible: true },
  fail: { label: 'Fail', forcible: true },
  block: { label: 'Block', forcible: true, asks: { field: 'reason', label: 'What does it need?', required: true } },
  unblock: { label: 'Unblock', asks: { field: 'comment', label: 'Your answer, for the next attempt (optional)' } },
  changes: { label: 'Request changes', path: 'request-changes', asks: { field: 'reason', label: 'What should change?', required: true } },
  rerun: { label: 'Run again', path: 'retry', body: { force: true }, warns: 'It runs again, and the tasks after it that have not started wait for it.' },
  cancel: { label: 'Cancel task', warns: 'Its worker is stopped, if it has one, and the tasks that need it are skipped.' },
};

/** The buttons to offer in each status, the likeliest first. */
const OFFERED = {
  triage: ['promote', 'cancel'],
  todo: ['block', 'cancel'],
  ready: ['complete', 'block', 'cancel'],
  running: ['cancel'],
  review: ['approve', 'changes', 'cancel'],
  blocked: ['unblock', 'cancel'],
  done: ['rerun', 'archive'],
  failed: ['retry', 'archive'],
  skipped: ['archive'],
  cancelled: ['retry', 'archive'],
};
const LEADING = new Set(['promote', 'unblock', 'retry']);

const TO_THE_QUEUE = { triage: 'promote', running: 'release', review: 'changes', blocked: 'unblock', done: 'rerun', failed: 'retry', skipped: 'retry', cancelled: 'retry' };
const NO_REQUEST = {
  triage: 'a task starts in triage, and cannot go back; block it to set it aside',
  todo: 'a task waits in To do when it has an unfinished parent or a start time; edit it to give it one',
  running: 'a task runs when a worker claims it or the dispatcher starts it',
  review: 'a task that asks for review gets there when its work is complete',
  skipped: 'a task is skipped when a parent that it needs does not succeed',
};

function moveFor(task, target) {
  switch (target) {
    case 'todo':
    case 'ready':
      return TO_THE_QUEUE[task.status];
    case 'done':
      return task.status === 'review' ? 'approve' : 'complete';
    case 'review':
      return task.review ? 'complete' : undefined;
    default:
      return { blocked: 'block', failed: 'fail', cancelled: 'cancel' }[target];
  }
}

/** The name of the usual move to a column, if there is one. Others can still be tried. */
export function usualMove(task, target) {
  const name = target === task.status || target === 'todo' ? undefined : moveFor(task, target);
  return offered(task).includes(name) ? MOVES[name].label : undefined;
}

function offered(task) {
  return OFFERED[task.status].filter((name) => !(name === 'complete' && task.command?.length) && !(name === 'archive' && task.archived));
}

export function moveButtons(task) {
  const inReview = task.status === 'review';
  const review = h('a.button', { key: 'review', class: inReview && 'primary', href: reviewLink(task.id), 'data-review': true }, inReview ? 'Review' : 'Changes');
  return [(inReview || task.branch) && review, offeredButtons(task)];
}

function offeredButtons(task) {
  // The second half of a double click would land on whichever task has taken this one's place.
  const once = (name) => (event) => event.detail < 2 && perform(task, name);
  return offered(task).map((name) =>
    h('button', { key: name, 'data-move': name, class: LEADING.has(name) && 'primary', onclick: once(name) }, MOVES[name].label));
}

export async function moveTo(task, target) {
  if (target === task.status) return;
  const name = moveFor(task, target);
  const refused = `#${task.id} cannot move to ${STATUSES[target].name}`;
  // Asking for a reason and then refusing it would waste the typing, so that dialog offers the override at once.
  if (name) return perform(task, name, { refused, force: name === 'block' && task.status === 'running' });
  try {
    complain(refused, NO_REQUEST[target] ? { message: NO_REQUEST[target] } : await send('GET', taskPath(task.id, 'why')));
  } catch (error) {
    complain(refused, error);
  }
}

async function perform(task, name, { refused = `#${task.id} was not changed`, force = false } = {}) {
  const { label, path = name, body, asks, forcible } = MOVES[name];
  const post = (more) => send('POST', taskPath(task.id, path), { ...body, ...more, ...(force && { force }) });
  const overrides = forcible && task.status === 'running';
  const warns = force ? 'This takes the task from its worker, whose own report will be refused. The override is recorded.' : MOVES[name].warns;
  try {
    const moved = await (asks || warns ? ask(task, { label, asks, warns }, post) : post());
    if (moved) announce(`#${moved.id} is ${moved.archived ? 'archived' : `in ${STATUSES[moved.status].name}`}`);
  } catch (error) {
    const remedy = { label: `${label} anyway…`, run: () => perform(task, name, { force: true }) };
    complain(refused, overrides ? { message: error.message } : error, overrides && error.status === 409 ? remedy : null);
  }
  await app.refresh();
}

function ask(task, { label, asks, warns }, post) {
  return formDialog({
    title: `${label} #${task.id}`,
    verb: label,
    danger: Boolean(warns),
    fields: [
      h('p.subject', null, task.title),
      task.status === 'blocked' && asks && task.last_error && h('blockquote', null, task.last_error),
      warns && h('p.aside', null, warns),
      asks && h('label.field', null, asks.label, h('textarea', { name: 'text', rows: 4, required: asks.required, autofocus: true })),
    ],
    save: (fields) => post(asks && fields.text.value.trim() ? { [asks.field]: fields.text.value } : {}),
  });
}

/** The keyboard's and the finger's way to do what dragging does. */
export async function chooseMove(task) {
  const targets = Object.keys(STATUSES).filter((status) => status !== task.status);
  const first = targets.find((status) => usualMove(task, status)) ?? targets[0];
  const target = await modal(`Move #${task.id} to`, 'menu', (close) =>
    h('div.choices', { onkeydown: stepThrough }, targets.map((status, index) =>
      h(
        'button',
        { 'data-tone': status, 'data-target': status, class: !usualMove(task, status) && 'unlikely', autofocus: status === first, onclick: () => close(status) },
        icon(status),
        STATUSES[status].name,
        h('span.aside', null, usualMove(task, status)),
        h('kbd.wide-only', null, index + 1),
      ))));
  if (target) await moveTo(task, target);
}

function stepThrough(event) {
  const choices = [...event.currentTarget.children];
  const step = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 }[event.key];
  if (step) choices.at((choices.indexOf(event.target) + step) % choices.length).focus();
  else if (/^[1-9]$/.test(event.key)) choices[event.key - 1].click();
  else return;
  event.preventDefault();
}
