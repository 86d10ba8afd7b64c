// The read-only sections of a task's panel.

import { h } from './dom.js';
import { duration, secondsSince } from './format.js';
import { when } from './parts.js';
import { link } from './state.js';

export const OUTCOME_TONES = { completed: 'done', merged: 'done', suspended: 'todo', sent_back: 'blocked', blocked: 'blocked', released: 'skipped', deferred: 'skipped', cancelled: 'skipped', interrupted: 'skipped' };

export function section(title, content, action) {
  return h('section', { key: title, 'aria-label': title }, h('header', null, h('h3', null, title), action), content);
}

export function runs(all, result) {
  return all.length > 0 && section('Attempts', h('ol.runs', null, all.toReversed().map((one) => run(one, result))));
}

function run({ id, number: place, outcome, worker, host, exit_code: exit, error, result, started_at: started, ended_at: ended }, current) {
  const took = ended ? (Date.parse(ended) - Date.parse(started)) / 1000 : Math.floor(secondsSince(started));
  return h(
    'li',
    { key: id, 'data-tone': outcome ? (OUTCOME_TONES[outcome] ?? 'failed') : 'running' },
    h(
      'div',
      null,
      h('span.id', null, place),
      h('strong', null, (outcome ?? 'running').replaceAll('_', ' ')),
      h('span.who', { title: `on ${host}` }, worker, exit != null && ` · exit ${exit}`, ` · ${duration(took, true)}`),
      when(started),
    ),
    error && h('pre', null, error),
    result && result !== current && h('pre', null, result),
  );
}

export function facts(task) {
  const filter = (name) => task[name] && h('a', { href: link({ [name]: task[name], task: '' }) }, task[name]);
  const code = (text) => text && h('code', null, text);
  const time = (at) => at && when(at);
  const rows = [
    ['Lane', filter('lane')],
    ['Batch', task.batch && [filter('batch'), ' · ', h('a', { href: link({ view: 'batches', name: task.batch, page: '', task: '' }) }, 'Timeline')]],
    ['Subtask of', task.spawner && h('a', { href: link({ task: task.spawner }) }, `#${task.spawner}`)],
    ['Key', code(task.key)],
    ['Priority', String(task.priority)],
    ['Attempts used', `${task.attempts} of ${task.max_attempts}`],
    ['Timeout', task.timeout_seconds && duration(task.timeout_seconds, true)],
    ['Not before', task.not_before && new Date(task.not_before).toLocaleString()],
    ['Resources', task.resources.join(', ')],
    ['Review', task.review && 'Required'],
    ['Verify', code(task.verify)],
    ['Directory', code(task.cwd)],
    ['Workspace', code(task.workspace)],
    // Values are often secrets, and a board is often on a shared screen. Edit shows them.
    ['Environment', code(Object.keys(task.env).join(', '))],
    ['Created', time(task.created_at)],
    ['Finished', time(task.finished_at)],
  ];
  const shown = rows.filter(([, value]) => value).map(([name, value]) => [h('dt', null, name), h('dd', null, value)]);
  return section('Details', h('dl.facts', null, shown));
}
