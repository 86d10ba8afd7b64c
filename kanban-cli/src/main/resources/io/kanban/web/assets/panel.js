import { download, get, request, send, taskPath } from './api.js';
import { submitOnCtrlEnter } from './forms.js';
import { h } from './dom.js';
import { editTask } from './editor.js';
import { facts, history, runs, section } from './facts.js';
import { flowSections, signals, withFlow } from './flow.js';
import { bytes, hue, number, sentence, shellText } from './format.js';
import { icon } from './icons.js';
import { log } from './log.js';
import { chooseMove, moveButtons } from './moves.js';
import { empty, iconButton, labelChip, statusPill, taskLink, when } from './parts.js';
import { rerunButton } from './rerun.js';
import { app, go, link, state } from './state.js';
import { complain } from './toast.js';

/** Comments that were typed and not sent, by task, so that closing the panel loses nothing. */
const drafts = new Map();
let focused;

export function loadDetail(id) {
  return get(`/page/tasks/${encodeURIComponent(id)}`).then(withFlow);
}

export function panel() {
  const { task, problem } = state.detail ?? {};
  const focusOnce = (element) => {
    if (focused !== element) element.focus({ preventScroll: true });
    focused = element;
  };
  return h(
    'aside.panel',
    { 'aria-label': `Task ${state.route.task}` },
    h(
      'header',
      null,
      h('span.id', null, `#${task?.id ?? state.route.task}`),
      task && statusPill(task.status),
      task?.archived && h('span.pill', { 'data-tone': 'skipped' }, 'Archived'),
      h('span.spacer'),
      task && h('button.small', { id: 'move', title: 'Move (m)', onclick: () => chooseMove(task) }, 'Move…'),
      task && h('button.small', { id: 'edit', title: 'Edit (e)', onclick: () => editTask(task.id) }, 'Edit'),
      iconButton('close', 'Close (Esc)', () => go({ task: '' })),
    ),
    h(
      'div.body',
      { key: `task ${state.route.task}`, tabindex: -1, drawn: focusOnce },
      problem ? empty('alert', 'This task could not be loaded', sentence(problem.message)) : task && body(state.detail),
    ),
  );
}

function body(detail) {
  const { task, why } = detail;
  const code = (title, text) => text && section(title, h('pre.code', null, text));
  return [
    h('h2', null, task.title),
    task.labels.length > 0 && h('div.chips', null, task.labels.map((label) => h('a', { href: link({ label, task: '' }) }, labelChip(label)))),
    h('div.why', { 'data-tone': task.status }, h('p', null, sentence(why.message)), h('div.actions', null, moveButtons(task), rerunButton(task))),
    flowSections(detail),
    task.body && section('Description', h('p.prose', null, task.body)),
    code('Result', task.result),
    code('Command', shellText(task.command)),
    code('Payload', task.payload),
    log(task),
    runs(task.runs, task.result),
    dependencies(detail),
    signals(task),
    attachments(task),
    comments(task),
    facts(task),
    history(detail),
  ];
}

/** Makes a change, and says whether it was accepted. */
async function attempt(refused, change) {
  try {
    await change();
    return true;
  } catch (error) {
    complain(refused, error);
    return false;
  } finally {
    app.refresh();
  }
}

function dependencies({ task, parents, children }) {
  const unlink = (parent, child) => iconButton('close', 'Remove this dependency', () =>
    attempt('The dependency was not removed', () => request('DELETE', taskPath(child, 'parents', parent))));
  const group = (title, shown, total, row) => total > 0 && h(
    'div.relatives',
    { key: title },
    h('h4', null, title),
    h('ul.rows', null, shown.map((each) => h('li', { key: each.id }, taskLink(each), row(each)))),
    total > shown.length && h('p.aside', null, `And ${number(total - shown.length)} more.`),
  );
  async function add(event) {
    event.preventDefault();
    const form = event.currentTarget;
    const parent = form.elements.parent.value.trim().replace(/^#(?=\d+$)/, '');
    if (await attempt('The dependency was not added', () => send('PUT', taskPath(task.id, 'parents', parent)))) form.reset();
  }
  return section(
    'Dependencies',
    [
      group('After', parents, task.after.length + task.after_any.length, (parent) => [
        task.after_any.includes(parent.id) && h('span.aside', null, 'any outcome'),
        unlink(parent.id, task.id),
      ]),
      group('Before', children, task.children.length, (child) => unlink(task.id, child.id)),
      h(
        'form.inline',
        { onsubmit: add },
        h('input', { name: 'parent', required: true, autocomplete: 'off', placeholder: 'Wait for a task: its id or key', 'aria-label': 'Parent' }),
        h('button.small', null, 'Add'),
      ),
    ],
    parents.length + children.length > 0 && h('a', { href: link({ view: 'graph', around: task.id, task: '' }) }, 'Show in graph'),
  );
}

function attachments(task) {
  const files = task.attachments;
  const path = (name) => taskPath(task.id, 'attachments', name);
  async function upload({ target }) {
    for (const file of [...target.files]) {
      await attempt(`${file.name} was not attached`, () => request('PUT', path(file.name), { body: file }));
    }
    target.value = '';
  }
  const row = (file) => h(
    'li',
    { key: file.name },
    h(
      'button.task-link',
      { title: 'Download', onclick: () => attempt(`${file.name} was not downloaded`, () => download(path(file.name), file.name)) },
      icon('file'),
      h('span.name', null, file.name),
    ),
    h('span.aside', null, bytes(file.size)),
  );
  return section(
    'Attachments',
    files.length > 0 && h('ul.rows', null, files.map(row)),
    h('label.upload', null, 'Attach a file', h('input', { type: 'file', multiple: true, onchange: upload })),
  );
}

function comments(task) {
  async function onsubmit(event) {
    event.preventDefault();
    const box = event.currentTarget.elements.text;
    if (box.readOnly) return;
    box.readOnly = true;
    if (await attempt('The comment was not added', () => send('POST', taskPath(task.id, 'comments'), { text: box.value }))) {
      drafts.delete(task.id);
      box.value = '';
    }
    box.readOnly = false;
  }
  const comment = ({ id, author, text, created_at: at }) => h(
    'article.comment',
    { key: id },
    h('span.avatar', { style: `--hue: ${hue(author)}`, 'aria-hidden': true }, [...author][0]),
    h('div', null, h('header', null, h('strong', null, author), when(at)), h('p.prose', null, text)),
  );
  const oninput = (event) => drafts.set(task.id, event.target.value);
  return section('Comments', [
    task.comments.map(comment),
    h(
      'form.inline',
      { id: 'comment', onsubmit, onkeydown: submitOnCtrlEnter },
      h('textarea', { name: 'text', rows: 1, required: true, placeholder: 'Write a comment', 'aria-label': 'Comment', value: drafts.get(task.id), oninput }),
      h('button.small', null, 'Comment'),
    ),
  ]);
}
