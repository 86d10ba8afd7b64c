// An attempt's output, followed while it grows.

import { download, query, request, taskPath } from './api.js';
import { h } from './dom.js';
import { section } from './facts.js';
import { app, state } from './state.js';
import { complain } from './toast.js';

const KEPT = 128 * 1024;
const POLL_MS = 700;
// Colours, cursor movements and window titles: a terminal's business.
const ESCAPES = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[@-Z\\-_])/g;

let chosen = null;
let tail = null;

export function log(task) {
  if (!task.runs.length) return null;
  const attempt = chosen?.id === task.id ? chosen.attempt : task.runs.at(-1).number;
  if (tail?.id !== task.id || tail.attempt !== attempt) {
    tail = { id: task.id, attempt, text: '', offset: null, decoder: new TextDecoder(), cut: false, pinned: true };
  }
  const open = task.runs.some((run) => run.number === attempt && !run.outcome);
  // A worker may go on writing after it has reported, so a settled log is read again too, at leisure.
  if (!tail.reading && (open || tail.open || !(performance.now() < tail.readAt + 4000))) read(tail);
  tail.open = open;
  if (tail.missing && task.runs.length === 1) return null;
  const current = tail;
  const text = tail.missing ?? (plain(tail.text) || (tail.offset == null ? '' : 'No output.'));
  const onscroll = ({ target }) => (current.pinned = target.scrollHeight - target.scrollTop - target.clientHeight < 24);
  const drawn = (element) => current.pinned && element.scrollTo(0, element.scrollHeight);
  return text && section(
    'Log',
    [
      h('pre.log', { tabindex: 0, class: !tail.text && 'quiet', onscroll, drawn }, text),
      tail.cut && h('p.aside', null, 'This is the end of the log. Download it for the rest.'),
    ],
    controls(task, attempt, open),
  );
}

function controls(task, attempt, open) {
  const onchange = ({ target }) => {
    chosen = { id: task.id, attempt: Number(target.value) };
    app.draw();
  };
  const save = () => download(taskPath(task.id, 'log') + query({ attempt }), `task-${task.id}-attempt-${attempt}.log`)
    .catch((error) => complain('The log was not downloaded', error));
  const options = task.runs.map((run) => h('option', { value: run.number }, `Attempt ${run.number}`));
  return h(
    'span.controls',
    null,
    open && !tail.missing && h('span.line.working', { 'data-tone': 'running' }, h('i.pulse'), 'Live'),
    options.length > 1 && h('select', { 'aria-label': 'Attempt', value: attempt, onchange }, options),
    tail.text && h('button.link', { onclick: save }, 'Download'),
  );
}

async function read(log) {
  log.reading = true;
  const before = [log.offset, log.missing].join();
  try {
    const parameters = { attempt: log.attempt, offset: log.offset, tail_bytes: KEPT };
    const response = await request('GET', taskPath(log.id, 'log') + query(parameters));
    const added = await response.arrayBuffer();
    const end = Number(response.headers.get('kanban-log-offset'));
    const start = end - added.byteLength;
    if (start !== log.offset) Object.assign(log, { text: '', cut: start > 0, decoder: new TextDecoder() });
    const text = log.text + log.decoder.decode(added, { stream: true });
    Object.assign(log, { text: text.slice(-KEPT), cut: log.cut || text.length > KEPT, offset: end, missing: null });
  } catch (error) {
    if (error.status === 404) log.missing = error.message;
  }
  log.readAt = performance.now();
  if (before !== [log.offset, log.missing].join()) app.draw();
  setTimeout(() => {
    log.reading = false;
    const watched = log === tail && state.route.task && state.detail?.task?.id === log.id && !document.hidden;
    if (watched && log.open && !log.missing) read(log);
  }, POLL_MS);
}

/** As a terminal would leave it: a progress bar shows only its last state. */
function plain(text) {
  const lastState = (line) => line.split('\r').findLast(Boolean) ?? '';
  return text.replace(ESCAPES, '').split('\n').map(lastState).join('\n');
}
