import { get, send, taskPath } from './api.js';
import { formDialog } from './dialogs.js';
import { h } from './dom.js';
import { STATUSES, shellText } from './format.js';
import { app, state } from './state.js';
import { announce, complain } from './toast.js';

const orNull = (text) => (text.trim() ? text : null);
const words = (text) => text.split(',').map((word) => word.trim()).filter(Boolean);
const TEXT = { show: (value) => value ?? '', read: orNull };
const NAME = { ...TEXT, read: (text) => text.trim() || null };
const LIST = { show: (value) => (value ?? []).join(', '), read: words };
const PARENTS = { ...LIST, read: (text) => words(text).map((word) => word.replace(/^#(?=\d+$)/, '')) };
const NUMBER = { type: 'number', show: (value) => String(value ?? ''), read: (text) => (text ? Number(text) : null) };
const FLAG = { type: 'checkbox', show: Boolean, read: Boolean };
const seconds = (from) => ({ ...NAME, from, show: (value) => (value == null ? '' : `${value}s`) });
const TIME = {
  type: 'datetime-local',
  show: (time) => (time ? new Date(Date.parse(time) - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, 16) : ''),
  read: (text) => (text ? new Date(text).toISOString() : null),
};
const VARIABLES = {
  show: (env) => Object.entries(env ?? {}).map((pair) => pair.join('=')).join('\n'),
  // The server merges variables, so one that was deleted is sent as null.
  read: (text, task) => Object.fromEntries([
    ...Object.keys(task.env ?? {}).map((name) => [name, null]),
    ...text.split('\n').filter(orNull).map(variable),
  ]),
};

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
  { name: 'cwd', label: 'Directory', ...NAME, code: true },
  { name: 'workspace', label: 'Workspace', ...NAME, hint: 'scratch, worktree or worktree:REF' },
  { name: 'copy', label: 'Copy into it', ...LIST, code: true, hint: '.env' },
  { name: 'setup', label: 'Set-up', ...TEXT, rows: 1, code: true, hint: 'Shell text that runs once in a new workspace' },
  { name: 'commit', label: 'Commit what the worker leaves', ...FLAG },
  { name: 'verify', label: 'Verify', ...TEXT, rows: 1, code: true, hint: 'Shell text that must exit 0 afterwards' },
  { name: 'env', label: 'Environment', ...VARIABLES, rows: 2, code: true, hint: 'NAME=value, one a line' },
  { name: 'payload', label: 'Payload', ...TEXT, rows: 2, code: true },
];

function variable(line) {
  const at = line.indexOf('=');
  if (at < 1) throw new Error(`the environment line '${line}' is not NAME=value`);
  return [line.slice(0, at).trim(), line.slice(at + 1)];
}

function shownIn(field, task) {
  return field.show(task[field.from ?? field.name]);
}

function input(field, task) {
  const { name, label, type, rows, hint, list, autofocus } = field;
  if (type === 'checkbox') return h('label.check', null, h('input', { name, type, checked: shownIn(field, task) }), label);
  const props = { name, type, rows, list, autofocus, placeholder: hint, autocomplete: 'off', value: shownIn(field, task) };
  const control = h(rows ? 'textarea' : 'input', field.code ? { ...props, class: 'mono', spellcheck: 'false' } : props);
  return h('label.field', { class: (rows || field.wide) && 'wide' }, label, control);
}

function form(task) {
  const inputs = (fields) => h('div.grid', null, fields.filter((field) => !(task.id && field.onlyNew)).map((field) => input(field, task)));
  return [
    inputs(MAIN),
    h('details', null, h('summary', null, 'More settings'), inputs(MORE)),
    h('datalist', { id: 'lane-names' }, state.overview?.stats.lanes.map((lane) => h('option', { value: lane.name }))),
  ];
}

/** Only what was touched is sent, so that a lane's defaults do not become the task's own. */
function touched(elements, task) {
  return [...MAIN, ...MORE]
    .filter((field) => elements[field.name])
    .map((field) => ({ field, typed: elements[field.name][field.type === 'checkbox' ? 'checked' : 'value'] }))
    .filter(({ field, typed }) => String(typed) !== String(shownIn(field, task)).replace(/\r\n?/g, '\n'));
}

function toJson(changes, task = {}) {
  return Object.fromEntries(changes.map(({ field, typed }) => [field.name, field.read(typed, task)]));
}

export async function createTask(preset = {}) {
  // The filters are filled in, so that the new card is among those shown.
  const { lane, batch, label } = state.route;
  const task = await formDialog({
    title: 'New task',
    kind: 'editor',
    verb: 'Create',
    fields: form({ lane, batch, labels: label ? [label] : [], ...preset }),
    save: (elements) => send('POST', '/api/v1/tasks', toJson(touched(elements, {}))),
  });
  if (!task) return;
  announce(task.created ? `Created #${task.id} in ${STATUSES[task.status].name}` : `#${task.id} already has that key`);
  app.refresh();
}

export async function editTask(id) {
  let task;
  try {
    task = await get(taskPath(id));
  } catch (error) {
    return complain(`#${id} cannot be edited`, error);
  }
  const opened = task;
  async function save(elements) {
    const changes = touched(elements, opened);
    const current = await get(taskPath(id));
    const clashes = changes.filter(({ field }) => shownIn(field, current) !== shownIn(field, task));
    task = current;
    if (clashes.length) {
      const names = clashes.map(({ field }) => field.label.toLowerCase()).join(' and ');
      throw new Error(`someone else changed its ${names} meanwhile. Save again to replace their change`);
    }
    return send('PATCH', taskPath(id), { ...toJson(changes, current), if_version: current.version });
  }
  if (await formDialog({ title: `Edit #${id}`, kind: 'editor', verb: 'Save', fields: form(task), save })) {
    announce(`Saved #${id}`);
    app.refresh();
  }
}
