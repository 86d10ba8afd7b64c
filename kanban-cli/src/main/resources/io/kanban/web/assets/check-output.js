// What a task's check printed. It shares the attempt's log with the worker, after a note from the dispatcher.

import { query, request, taskPath } from './api.js';
import { h } from './dom.js';
import { sentence } from './format.js';
import { link } from './state.js';
import { plain } from './textlog.js';

const NOTE = '[kanban] verifying\n';
const TAIL_BYTES = 256 * 1024;

export async function loadCheck(task, run) {
  const check = { task, attempt: run?.number, verdict: 'Not run', tone: 'skipped', text: '' };
  if (!task.verify || !run) return check;
  try {
    const response = await request('GET', taskPath(task.id, 'log') + query({ attempt: run.number, tail_bytes: TAIL_BYTES }));
    const log = await response.text();
    const at = log.lastIndexOf(NOTE);
    const cut = at < 0 && Number(response.headers.get('kanban-log-offset')) > TAIL_BYTES;
    if (at < 0 && !cut) return { ...check, note: 'The log of this attempt shows no check.' };
    const text = plain(cut ? log : log.slice(at + NOTE.length)).trimEnd();
    return { ...check, ...verdictOf(run), text, note: cut ? 'This is the end of the log.' : !text && 'It printed nothing.' };
  } catch (error) {
    if (error.status !== 404) throw error;
    return { ...check, verdict: 'No log', note: sentence(error.message) };
  }
}

function verdictOf({ outcome }) {
  if (!outcome) return { verdict: 'Running', tone: 'running' };
  return outcome === 'completed' ? { verdict: 'Passed', tone: 'done' } : { verdict: 'Did not pass', tone: 'failed' };
}

export function checkOutput({ task, attempt, verdict, tone, text, note }) {
  if (!task.verify && !task.branch) return null;
  return h(
    'section.box.review-check',
    null,
    h('header', null, h('h3', null, task.verify && attempt ? `Check of attempt ${attempt} ` : 'Check ', h('span.pill', { 'data-tone': tone }, task.verify ? verdict : 'None')), h('a', { href: link({ task: task.id }) }, 'Whole log')),
    h(
      'div',
      null,
      task.verify ? h('code.prose', null, task.verify) : h('p.aside', null, 'The task has no check, so a merge lands its work unchecked.'),
      text && h('pre.log', { tabindex: 0, role: 'group', 'aria-label': "The check's output", drawn: startAtEnd }, text),
      note && h('p.aside', null, note),
    ),
  );
}

const scrolled = new WeakSet();

/** A check's summary comes last. */
function startAtEnd(element) {
  if (!scrolled.has(element)) element.scrollTo(0, element.scrollHeight);
  scrolled.add(element);
}
