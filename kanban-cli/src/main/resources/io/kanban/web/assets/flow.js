// What a task's card and panel say about its progress, subtasks, steps, waits and signals.

import { get, send, taskPath } from './api.js';
import { ENDED, countBar, countText, present, progressBar, total } from './counts.js';
import { h } from './dom.js';
import { section } from './facts.js';
import { NAME, TEXT, inputs } from './fields.js';
import { membersOf, openFold } from './folds.js';
import { ago, duration, number, secondsSince } from './format.js';
import { formDialog } from './forms.js';
import { holderRow } from './holders.js';
import { icon } from './icons.js';
import { taskLink, when } from './parts.js';
import { app, link } from './state.js';
import { announce } from './toast.js';

const SUBTASKS_SHOWN = 8;
/** The server names no more than this many cells of one matrix, or subtasks of one task. */
const MOST_ALIKE = 3;
const LATEST_SHOWN = 50;
const ANSWERS = { ok: ['done', 'Answered'], failed: ['failed', 'Some did not succeed'], timed_out: ['failed', 'Timed out'] };

/** Adds to a panel's data what the task waits for in the end, and the subtasks that matter most. */
export async function withFlow(detail) {
  const { id, status, subtasks: counts } = detail.task;
  const some = total(counts) > SUBTASKS_SHOWN ? present(counts)[0] : null;
  const [holders, subtasks] = await Promise.all([
    ['todo', 'skipped'].includes(status) ? get(taskPath(id, 'holders')) : [],
    total(counts) ? membersOf(`subtasks:${id}`, { status: some, limit: SUBTASKS_SHOWN }) : [],
  ]);
  return { ...detail, flow: { holders, subtasks } };
}

/** For the card of a task that runs or is suspended. */
export function flowNote({ status, flow }) {
  if (!flow) return null;
  if (status === 'running') return flow.progress && progressBar(flow.progress);
  const [wait] = flow.waits;
  if (status !== 'todo' || !wait) return null;
  return wait.kind === 'subtasks'
    ? h('div.progress', null, countBar(flow.subtasks), h('span.amount', null, `${number(total(flow.subtasks, ENDED))} of ${number(total(flow.subtasks))} subtasks ended`))
    : h('div.line', null, icon('todo'), h('span', null, wait.kind === 'signal' ? `Waits for signal ${wait.signal}` : `Goes on ${ago(wait.until)}`));
}

export function flowSections({ task, flow }) {
  return [
    task.progress && task.status !== 'done' && section('Progress', progressBar(task.progress), when(task.progress.at)),
    holders(task, flow.holders),
    waits(task),
    subtasks(task, flow.subtasks),
    steps(task),
  ];
}

function holders(task, all) {
  return all.length > 0 && section(
    task.status === 'skipped' ? 'Skipped because of' : 'Held up by',
    [h('ul', { 'data-steady': true }, all.map((holder) => holderRow(holder))), all.length >= MOST_ALIKE && h('p.aside', null, 'There may be more.')],
    h('a', { href: link({ view: 'graph', around: task.id, task: '' }) }, 'Show the way there'),
  );
}

function subtasks({ id, title, subtasks: counts }, shown) {
  const fold = { name: `subtasks:${id}`, title: `Subtasks of ${title}`, counts };
  const pill = (status) => h('button.pill', { key: status, 'data-tone': status, onclick: () => openFold(fold, status) }, countText(counts, status));
  return total(counts) > 0 && section(
    'Subtasks',
    [
      countBar(counts),
      h('div.statuses', null, present(counts).map(pill)),
      h('ul.rows', { 'data-steady': true }, shown.map((each) => h('li', { key: each.id }, taskLink(each)))),
    ],
    total(counts) > shown.length && h('button.link', { onclick: () => openFold(fold) }, `List all ${number(total(counts))}`),
  );
}

function row(key, tone, text, ...after) {
  return h('li', { key, 'data-tone': tone }, icon(tone), h('span.name', { title: text }, text), after);
}

function latest(rows) {
  const earlier = rows.length - LATEST_SHOWN;
  return [earlier > 0 && h('p.aside', null, `${number(earlier)} earlier are not shown.`), h('ol.rows.marks', null, rows.slice(-LATEST_SHOWN))];
}

function steps({ steps: all, status, runs }) {
  const step = ({ name, started_at: started, finished_at: finished }) => {
    if (finished) return row(name, 'done', name, h('span.aside', null, duration((Date.parse(finished) - Date.parse(started)) / 1000, true)), when(finished));
    const running = status === 'running' && Date.parse(started) >= Date.parse(runs.at(-1).started_at);
    return row(name, running ? 'running' : 'failed', name, h('span.aside', null, running ? 'Begun' : 'Not finished'), when(started));
  };
  return all.length > 0 && section('Steps', latest(all.map(step)));
}

function waits(task) {
  const wait = ({ name, kind, signal, state, until }, index) => {
    const text = (name ? `${name}: ` : '') + { signal: `Signal ${signal}`, subtasks: 'Its subtasks', delay: 'A delay' }[kind];
    const aside = (words) => h('span.aside', null, words);
    if (state !== 'pending') return row(index, (ANSWERS[state] ?? ANSWERS.ok)[0], text, aside((ANSWERS[state] ?? ANSWERS.ok)[1]));
    // If the signal came before the task was suspended, the wait stays pending until the next run asks again.
    if (task.signals.some((each) => each.name === signal)) return row(index, 'done', text, aside('It has come'));
    if (ENDED.includes(task.status)) return row(index, 'skipped', text, aside('Not answered'));
    const verb = until && (secondsSince(until) < 0 ? ['Ends', 'Times out'] : ['Ended', 'Timed out'])[kind === 'delay' ? 0 : 1];
    return row(index, 'todo', text, until && aside(`${verb} ${ago(until)}`), signal && h('button.small', { onclick: () => sendSignal(task, signal) }, 'Send…'));
  };
  return task.waits.length > 0 && section('Waits', latest(task.waits.map(wait)));
}

/** A signal may come before its wait, so any unfinished task can be sent one. */
export function signals(task) {
  const open = !ENDED.includes(task.status);
  const signal = ({ name, sender, sent_at: at }) => row(name, 'done', name, h('span.aside', null, `by ${sender}`), when(at));
  return (open || task.signals.length > 0) && section(
    'Signals',
    task.signals.length > 0 && latest(task.signals.map(signal)),
    open && h('button.link', { id: 'signal', onclick: () => sendSignal(task, '') }, 'Send a signal'),
  );
}

async function sendSignal(task, name) {
  const fields = [
    { name: 'name', label: 'Name', ...NAME, required: true, wide: true, autofocus: !name },
    { name: 'payload', label: 'Payload', ...TEXT, rows: 3, code: true, hint: 'Optional. The task gets it exactly as typed.', autofocus: Boolean(name) },
  ];
  await formDialog({
    title: `Send a signal to #${task.id}`,
    draft: `signal ${task.id} ${name}`,
    verb: 'Send',
    fields: [h('p.subject', null, task.title), h('p', null, 'If it waits for this signal, it goes on. A signal cannot be taken back.'), inputs(fields, { name })],
    async save(typed) {
      const sent = await send('POST', taskPath(task.id, 'signals'), { name: typed.name.value.trim(), payload: typed.payload.value || null });
      if (!sent.first) throw new Error(`#${task.id} has already been sent ${sent.name}. Only the first counts, so this one changed nothing`);
      announce(`Sent ${sent.name} to #${task.id}`);
    },
  });
  app.refresh();
}
