import { act } from './actions.js';
import { get, send, taskPath } from './api.js';
import { attachments } from './attachments.js';
import { dependencies } from './dependencies.js';
import { h } from './dom.js';
import { editTask } from './editor.js';
import { facts, runs, section } from './facts.js';
import { flowSections, signals, withFlow } from './flow.js';
import { hue, sentence, shellText } from './format.js';
import { inlineForm } from './forms.js';
import { history } from './history.js';
import { log } from './log.js';
import { chooseMove, moveButtons } from './moves.js';
import { commandOf, empty, iconButton, labelChip, statusPill, when } from './parts.js';
import { rerunButton } from './rerun.js';
import { go, link, state } from './state.js';
import { plainMessage } from './words.js';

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
  const code = (title, text) => text && section(title, h('pre.code', { tabindex: 0 }, text));
  return [
    h('h2', null, task.title),
    task.labels.length > 0 && h('div.chips', null, task.labels.map((label) => h('a', { href: link({ label, task: '' }) }, labelChip(label)))),
    h('div.why', { 'data-tone': task.status }, h('p', null, sentence(plainMessage(why.message))), h('div.actions', null, moveButtons(task), rerunButton(task))),
    flowSections(detail),
    task.body && section('Description', h('p.prose', null, task.body)),
    code('Result', task.result),
    code(task.command.length ? 'Command' : 'Command of its lane', shellText(commandOf(task))),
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

function comments(task) {
  const add = (text) => act('The comment was not added', () => send('POST', taskPath(task.id, 'comments'), { text }));
  const comment = ({ id, author, text, created_at: at }) => h(
    'article.comment',
    { key: id },
    h('span.avatar', { style: `--hue: ${hue(author)}`, 'aria-hidden': true }, [...author][0]),
    h('div', null, h('header', null, h('strong', null, author), when(at)), h('p.prose', null, text)),
  );
  return section('Comments', [
    task.comments.map(comment),
    inlineForm({ id: 'comment', draft: `comment on ${task.id}`, label: 'Comment', hint: 'Write a comment', verb: 'Comment', lines: true, send: add }),
  ]);
}
