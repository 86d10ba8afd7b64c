// Which request a gesture means. Whether the move is legal is the board's to say, and its reason is shown.

import { get, taskPath } from './api.js';
import { modal } from './dialogs.js';
import { h } from './dom.js';
import { STATUSES } from './format.js';
import { icon } from './icons.js';
import { reviewLink } from './merge-queue.js';
import { askToMove } from './move-dialog.js';
import { commandOf } from './parts.js';
import { app } from './state.js';
import { announce, complain } from './toast.js';
import { plainMessage } from './words.js';

/** `runs` marks a move that lets the task's command run, and `frees` names the children that the move lets start. */
const MOVES = {
  promote: { label: 'Promote', runs: true, says: 'It joins the queue, and can start as soon as nothing holds it up.' },
  approve: { label: 'Approve', frees: 'after_success', says: 'It becomes done, without a merge.' },
  retry: { label: 'Retry', runs: true, says: 'It gets fresh attempts and can start at once. Tasks that were skipped because of it follow.' },
  archive: { label: 'Archive', danger: true, says: 'It leaves the board. Only running it again brings it back.' },
  complete: { label: 'Mark done', forcible: true, frees: 'after_success', says: 'Its work counts as complete.' },
  release: { label: 'Release', forcible: true, runs: true, says: 'It returns to the queue, and can start again at once.' },
  fail: { label: 'Fail', forcible: true, danger: true, says: 'This attempt fails. If it was the last, the tasks that need this one are skipped.' },
  block: { label: 'Block', forcible: true, says: 'It waits until someone unblocks it.', asks: { field: 'reason', label: 'What does it need?', required: true } },
  unblock: { label: 'Unblock', says: 'It returns to the queue, and can start at once.', asks: { field: 'comment', label: 'Your answer, for the next attempt (optional)' } },
  changes: { label: 'Request changes', path: 'request-changes', says: 'It runs again, with your reason.', asks: { field: 'reason', label: 'What should change?', required: true } },
  rerun: { label: 'Run again', path: 'retry', body: { force: true }, danger: true, runs: true, says: 'It runs again, and the tasks after it that have not started wait for it.' },
  cancel: { label: 'Cancel task', danger: true, frees: 'after_failure', says: 'Its worker is stopped, if it has one, and the tasks that need it are skipped.' },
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
  return OFFERED[task.status].filter((name) => !(name === 'complete' && (commandOf(task).length || task.verify)) && !(name === 'archive' && task.archived));
}

export function moveButtons(task) {
  const inReview = task.status === 'review';
  const review = h('a.button', { key: 'review', class: inReview && 'primary', href: reviewLink(task.id), 'data-review': true }, inReview ? 'Review' : 'Changes');
  return [(inReview || task.branch) && review, offeredButtons(task)];
}

function offeredButtons(task) {
  return offered(task).map((name) =>
    h('button', { key: name, 'data-move': name, class: LEADING.has(name) && 'primary', onclick: () => perform(task, name) }, MOVES[name].label));
}

export async function moveTo(task, target) {
  if (target === task.status) return;
  const name = moveFor(task, target);
  const refused = `#${task.id} cannot move to ${STATUSES[target].name}`;
  if (name === 'complete' && task.status !== 'running' && (commandOf(task).length || task.verify)) {
    return complain(refused, { message: 'it has a command, which has to run' });
  }
  if (name) return perform(task, name, refused);
  try {
    complain(refused, { message: NO_REQUEST[target] ?? plainMessage((await get(taskPath(task.id, 'why'))).message) });
  } catch (error) {
    complain(refused, error);
  }
}

async function perform(task, name, refused = `#${task.id} was not changed`) {
  try {
    const moved = await askToMove(task, name, MOVES[name], MOVES[name].forcible && task.status === 'running');
    if (moved) announce(`#${moved.id} is ${moved.archived ? 'archived' : `in ${STATUSES[moved.status].name}`}`);
  } catch (error) {
    complain(refused, error);
  }
  await app.refresh();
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
