import { h } from './dom.js';
import { flowNote } from './flow.js';
import { ago, duration, plural, secondsSince } from './format.js';
import { icon } from './icons.js';
import { labelChip } from './parts.js';
import { link, state } from './state.js';

export function card(task) {
  const since = task.finished_at ?? task.updated_at;
  return h(
    'a.card',
    {
      key: task.id,
      href: link({ task: task.id }),
      draggable: 'false',
      'data-id': task.id,
      'aria-current': String(task.id) === state.route.task ? 'true' : null,
    },
    h(
      'div.meta',
      null,
      h('span.id', null, `#${task.id}`),
      task.lane !== 'default' && h('span.lane', { title: `Lane ${task.lane}` }, task.lane),
      task.priority !== 0 && priority(task.priority),
      task.status !== 'running' && h('time', { datetime: since, title: ago(since) }, duration(secondsSince(since))),
    ),
    h('div.title', null, task.title),
    note(task),
    flowNote(task),
    task.labels.length > 0 && h('div.chips', null, task.labels.map(labelChip)),
  );
}

function priority(value) {
  return h('span.priority', { class: value > 0 && 'high', title: `Priority ${value}` }, icon(value > 0 ? 'up' : 'lower'), Math.abs(value));
}

/** The one line that matters most in the card's status. */
function note(task) {
  const line = (name, text) => h('div.line', null, icon(name), h('span', null, text));
  const attempt = `Attempt ${task.attempts + 1} of ${task.max_attempts}`;
  switch (task.status) {
    case 'running':
      return task.run && h(
        'div.line.working',
        { title: attempt },
        h('i.pulse'),
        h('span', null, task.run.worker),
        h('time', null, duration(Math.floor(secondsSince(task.run.started_at)), true)),
      );
    case 'blocked':
    case 'failed':
      return task.last_error && h('div.reason', null, h('span', null, task.last_error));
    case 'review':
      return task.result && h('div.reason', null, h('span', null, task.result));
    case 'todo':
      if (task.flow) return null;
      if (task.attempts > 0) return line('again', attempt);
      if (task.not_before === '9999-01-01T00:00:01.000Z') return line('todo', 'Queued behind an earlier firing');
      if (task.not_before && secondsSince(task.not_before) < 0) return line('todo', `Starts ${ago(task.not_before)}`);
      return task.parent_count > 0 && line('graph', `After ${parents(task)}`);
    case 'ready':
      return task.attempts > 0 && line('again', attempt);
    default:
      return null;
  }
}

function parents(task) {
  return task.parent_count > task.parents.length ? plural(task.parent_count, 'task') : task.parents.map((id) => `#${id}`).join(', ');
}
