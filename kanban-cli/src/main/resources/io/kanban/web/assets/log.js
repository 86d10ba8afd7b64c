// The section of a task's panel that shows an attempt's output.

import { download, query, taskPath } from './api.js';
import { h } from './dom.js';
import { section } from './facts.js';
import { app } from './state.js';
import { TextLog } from './textlog.js';
import { complain } from './toast.js';
import { stackTrace } from './trace.js';

/** The attempt that the user picked. The choice ends when the task gets a newer one. */
let chosen = null;
let shown = null;

export function log(task) {
  if (!task.runs.length) return null;
  const latest = task.runs.at(-1).number;
  const attempt = chosen?.id === task.id && chosen.latest === latest ? chosen.attempt : latest;
  const path = taskPath(task.id, 'log');
  if (shown?.path !== path || shown.parameters.attempt !== attempt) shown = new TextLog(path, { attempt });
  const growing = task.runs.some((run) => run.number === attempt && !run.outcome);
  const text = shown.draw(growing);
  return !(shown.missing && task.runs.length === 1) && [stackTrace(shown.text), section('Log', text, controls(task, attempt, growing))];
}

function controls(task, attempt, growing) {
  const onchange = ({ target }) => {
    chosen = { id: task.id, attempt: Number(target.value), latest: task.runs.at(-1).number };
    app.draw();
  };
  const save = () => download(taskPath(task.id, 'log') + query({ attempt }), `task-${task.id}-attempt-${attempt}.log`)
    .catch((error) => complain('The log was not downloaded', error));
  const options = task.runs.map((run) => h('option', { value: run.number }, `Attempt ${run.number}`));
  return h(
    'span.controls',
    null,
    growing && !shown.missing && h('span.line.working', { 'data-tone': 'running' }, h('i.pulse'), 'Live'),
    options.length > 1 && h('select', { 'aria-label': 'Attempt', value: attempt, onchange }, options),
    !shown.isEmpty && [h('button.link', { onclick: () => shown.copy() }, 'Copy'), h('button.link', { onclick: save }, 'Download')],
  );
}
