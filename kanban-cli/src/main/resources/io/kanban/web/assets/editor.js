import { get, send, taskPath } from './api.js';
import { h } from './dom.js';
import { FLAG, LIST, NAME, NUMBER, TEXT, TIME, VARIABLES, inputs, seconds } from './fields.js';
import { STATUSES, shellText } from './format.js';
import { recordForm } from './forms.js';
import { app, state } from './state.js';
import { announce, complain } from './toast.js';

const PARENTS = { ...LIST, read: (text) => LIST.read(text).map((word) => word.replace(/^#(?=\d+$)/, '')) };
// No shell sees this field, so the page does what a shell would do with a tilde.
const DIRECTORY = { ...NAME, read: (text) => NAME.read(text)?.replace(/^~(?=\/|$)/, () => state.overview.home) ?? null };

const MAIN = [
  { name: 'title', label: 'Title', ...NAME, wide: true, autofocus: true },
  { name: 'body', label: 'Description', ...TEXT, rows: 3 },
  { name: 'shell', label: 'Command', ...TEXT, from: 'command', show: (argv) => shellText(argv ?? []), rows: 1, code: true, hint: 'Shell text for the dispatcher. Leave it empty for a person or a worker.' },
  { name: 'lane', label: 'Lane', ...NAME, read: (text) => text.trim() || 'default', hint: 'default', list: 'lane-names' },
  { name: 'priority', label: 'Priority', ...NUMBER, read: Number, hint: '0; higher goes first' },
  { name: 'labels', label: 'Labels', ...LIST, hint: 'docs, urgent' },
  { name: 'after', label: 'After', ...PARENTS, hint: 'Ids or keys that must be done' },
  { name: 'triage', label: 'Only an idea: keep it in triage', ...FLAG, onlyNew: true },
  { name: 'review', label: 'Ask for review when it is complete', ...FLAG },
];
const MORE = [
  { name: 'key', label: 'Key', ...NAME, hint: 'A unique name' },
  { name: 'batch', label: 'Batch', ...NAME },
  { name: 'type', label: 'Type', ...NAME, hint: 'Only a worker of this type takes it' },
  { name: 'after_any', label: 'After any outcome of', ...PARENTS, hint: 'Ids or keys' },
  { name: 'not_before', label: 'Not before', ...TIME },
  { name: 'max_attempts', label: 'Attempts', ...NUMBER, hint: 'The lane’s, else 3' },
  { name: 'resources', label: 'Resources', ...LIST, hint: 'gpu, staging' },
  { name: 'timeout', label: 'Timeout', ...seconds('timeout_seconds'), hint: '90s, 5m, 1h30m' },
  { name: 'backoff', label: 'Back-off', ...seconds('backoff_seconds'), hint: 'The lane’s, else 1s' },
  { name: 'cwd', label: 'Directory', ...DIRECTORY, code: true, hint: 'On the server, such as ~/site' },
  { name: 'workspace', label: 'Workspace', ...NAME, hint: 'scratch, worktree or worktree:REF' },
  { name: 'copy', label: 'Copy into it', ...LIST, code: true, hint: '.env' },
  { name: 'setup', label: 'Set-up', ...TEXT, rows: 1, code: true, hint: 'Shell text that runs once in a new workspace' },
  { name: 'commit', label: 'Commit what the worker leaves', ...FLAG },
  { name: 'verify', label: 'Verify', ...TEXT, rows: 1, code: true, hint: 'Shell text that must exit 0 afterwards' },
  { name: 'env', label: 'Environment', ...VARIABLES, rows: 2, code: true, hint: 'NAME=value, one a line' },
  { name: 'payload', label: 'Payload', ...TEXT, rows: 2, code: true },
];

function form(task) {
  const main = MAIN.filter((field) => !(task.id && field.onlyNew));
  const layout = [
    inputs(main, task),
    h('details', null, h('summary', null, 'More settings'), inputs(MORE, task)),
    h('datalist', { id: 'lane-names' }, state.overview?.lane_names.map((value) => h('option', { value }))),
  ];
  return { kind: 'editor', fields: [...main, ...MORE], record: task, layout };
}

export async function createTask(preset = {}) {
  // The filters are filled in, so that the new card is among those shown.
  const { lane, batch, label } = state.route;
  const given = { ...(lane && { lane }), ...(batch && { batch }), ...(label && { labels: [label] }), ...(preset.triage && preset) };
  async function save(changes) {
    const task = await send('POST', '/api/v1/tasks', { ...given, ...changes });
    if (!task.created) throw new Error(`nothing was created: #${task.id}, “${task.title}”, already has the key ${task.key}. Give this task another key, or none`);
    return task;
  }
  const task = await recordForm({ title: 'New task', verb: 'Create', ...form(given), save });
  if (!task) return;
  announce(`Created #${task.id} in ${STATUSES[task.status].name}`);
  app.refresh();
}

function droppedParents({ after, after_any: afterAny }, task) {
  const kept = [...(after ?? task.after), ...(afterAny ?? task.after_any)].map(String);
  const dropped = [...task.after, ...task.after_any].filter((id) => !kept.includes(String(id)));
  return ['todo', 'skipped'].includes(task.status) && dropped.map((id) => `#${id}`).join(', ');
}

export async function editTask(id) {
  const load = () => get(taskPath(id));
  let task;
  try {
    task = await load();
  } catch (error) {
    return complain(`#${id} cannot be edited`, error);
  }
  // Only what was touched is sent, so that a lane's defaults do not become the task's own.
  let warned = null;
  function save(changes, current) {
    const dropped = droppedParents(changes, current);
    if (dropped && dropped !== warned) {
      warned = dropped;
      throw new Error(`it will no longer wait for ${dropped}, so it may start at once. Save again to confirm`);
    }
    return send('PATCH', taskPath(id), { ...changes, if_version: current.version });
  }
  if (await recordForm({ title: `Edit #${id}`, verb: 'Save', ...form(task), load, save })) {
    announce(`Saved #${id}`);
    app.refresh();
  }
}
