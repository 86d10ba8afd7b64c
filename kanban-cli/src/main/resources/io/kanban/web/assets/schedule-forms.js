// The forms that create, edit and backfill a schedule.

import { get, send } from './api.js';
import { h, render } from './dom.js';
import { NAME, NUMBER, TEXT, TIME, VARIABLES, inputs, seconds } from './fields.js';
import { number, plural, sentence, shellText } from './format.js';
import { formDialog, recordForm } from './forms.js';
import { app, state } from './state.js';
import { OWN_ZONE, instant, localTime, timingInWords } from './timing.js';
import { announce } from './toast.js';
import { requireUnused, triggerLink, triggerPath } from './trigger-parts.js';

export const MISSED = { latest: 'Fire the last that was missed', all: 'Fire all that were missed', skip: 'Skip those that were missed' };
export const OVERLAPS = { skip: 'Skip the new firing', queue: 'Queue the new firing', allow: 'Start the new firing too' };
const EXAMPLES = { '0 2 * * *': 'Every night', '0 9 * * mon-fri': 'Weekday mornings', '0 9 * * mon': 'Every Monday', '0 0 1 * *': 'Every month', '15m': 'Every 15 minutes' };
const SIZES = { d: 86_400, h: 3600, m: 60, s: 1 };
const PREVIEWED = 3;
const MOST_COUNTED = 1000;

const NAME_FIELD = { name: 'name', label: 'Name', ...NAME, hint: 'nightly', required: true, autofocus: true, wide: true };
const TIMING = [
  { name: 'when', label: 'Cron expression or interval', ...NAME, hint: '0 2 * * *  or  15m', list: 'timings', code: true, required: true },
  { name: 'zone', label: 'Zone', ...NAME, list: 'zones', required: true },
];
const WORK = [
  { name: 'shell', label: 'Command', ...TEXT, hint: 'Without one, the task waits for a worker', rows: 2, code: true },
  { name: 'file', label: 'Or a pipeline file on the server', ...NAME, hint: 'nightly.yaml', code: true, wide: true },
  { name: 'title', label: 'Title of the task', ...NAME, hint: "The schedule's name" },
  { name: 'lane', label: 'Lane', ...NAME, hint: 'default' },
];
const MORE = [
  { name: 'missed', label: 'After downtime', ...NAME, choices: MISSED },
  { name: 'overlap', label: 'If the firing before is unfinished', ...NAME, choices: OVERLAPS },
  { name: 'keep', label: 'Batches to keep', ...NUMBER, hint: 'All' },
  { name: 'timeout', label: 'Timeout', ...seconds('timeout_seconds'), hint: 'None' },
  { name: 'cwd', label: 'Directory', ...NAME, code: true, wide: true },
  { name: 'env', label: 'Variables, one NAME=value to a line', ...VARIABLES, rows: 2, code: true },
];

export async function createSchedule() {
  const blank = { zone: OWN_ZONE, task: {} };
  const made = await scheduleForm(blank, [NAME_FIELD], {
    title: 'New schedule',
    verb: 'Create',
    async save({ name, ...changes }) {
      await requireUnused('schedule', name);
      return send('PUT', triggerPath('schedule', name), definition(blank, changes));
    },
  });
  if (made) location.hash = triggerLink('schedule', made.name);
}

export async function editSchedule(schedule) {
  const path = triggerPath('schedule', schedule.name);
  const saved = await scheduleForm(schedule, [], {
    title: `Edit ${schedule.name}`,
    draft: `schedule ${schedule.name}`,
    verb: 'Save',
    load: async () => flattened(await get(path)),
    save: (changes, current) => send('PUT', path, definition(current, changes)),
  });
  if (saved) announce(`Saved ${saved.name}`);
  app.refresh();
}

/** A schedule with its task's fields beside its own, as the form has them. */
function flattened(schedule) {
  const { task, cron, every_seconds: every } = schedule;
  const [unit, size] = Object.entries(SIZES).find(([, each]) => every % each === 0) ?? [];
  return { ...task, ...schedule, when: cron ?? (every ? `${every / size}${unit}` : ''), shell: task.command?.length && !schedule.file ? shellText(task.command) : '' };
}

/** The whole definition, which keeps the task's fields that the form does not have. */
function definition(schedule, changes) {
  const { when, zone, missed, overlap, keep, file, directory } = { ...flattened(schedule), ...changes };
  // The command and the title of a file's task are the server's, and follow the file.
  const task = schedule.file ? { lane: schedule.task.lane, cwd: schedule.task.cwd, env: schedule.task.env } : { ...schedule.task };
  for (const name of ['shell', 'title', 'lane', 'timeout', 'cwd', 'env'].filter((each) => each in changes)) {
    delete task[{ shell: 'command', timeout: 'timeout_seconds' }[name] ?? name];
    if (changes[name] != null) task[name] = changes[name];
  }
  if (task.env) task.env = Object.fromEntries(Object.entries(task.env).filter(([, value]) => value != null));
  return { [isInterval(when) ? 'every' : 'cron']: when, zone, missed, overlap, keep, file, directory, task };
}

function isInterval(when) {
  return /^(\d+[dhms])+$/.test(when);
}

function scheduleForm(schedule, first, form) {
  const record = flattened(schedule);
  const options = (id, entries) => h('datalist', { id }, entries.map(([value, label]) => h('option', { value, label })));
  return recordForm({
    ...form,
    kind: 'editor',
    record,
    fields: [...first, ...TIMING, ...WORK, ...MORE],
    layout: [
      inputs([...first, ...TIMING], record),
      h('div.preview', { role: 'status' }),
      inputs(WORK, record),
      h('details', null, h('summary', null, 'Downtime, overlaps and more'), inputs(MORE, record)),
      options('timings', Object.entries(EXAMPLES)),
      options('zones', ['UTC', ...Intl.supportedValuesOf('timeZone')].map((zone) => [zone])),
    ],
    changed: preview(['when', 'zone'], describeTiming),
  });
}

/** Keeps a form's preview in step with these fields. An answer that comes after a later change is dropped. */
function preview(names, describe) {
  let latest;
  return async (form) => {
    const values = names.map((name) => form.elements[name].value.trim());
    if (latest === values.join('\n')) return;
    latest = values.join('\n');
    const content = values.every(Boolean) && (await describe(...values).catch((error) => h('p.aside', null, sentence(error.message))));
    if (latest === values.join('\n')) render(form.querySelector('.preview'), content);
  };
}

async function describeTiming(when, zone) {
  const every = isInterval(when) && [...when.matchAll(/(\d+)(.)/g)].reduce((total, [, count, unit]) => total + count * SIZES[unit], 0);
  if (every === 0) throw new Error('an interval must be at least a second');
  const passed = Math.floor((Date.now() + state.skew) / 1000 / every);
  const next = every
    ? Array.from({ length: PREVIEWED }, (_, index) => new Date((passed + index + 1) * every * 1000).toISOString())
    : await get('/api/v1/cron', { expression: when, zone, count: PREVIEWED });
  return [
    h('strong', null, timingInWords({ cron: !every && when, every_seconds: every, zone })),
    h('ol', { 'aria-label': `Next firings in ${OWN_ZONE}` }, next.map((at) => h('li', null, instant(at)))),
    zone !== OWN_ZONE && h('p.aside', null, `These times are in your zone, ${OWN_ZONE}.`),
  ];
}

export async function backfill({ name, overlap }) {
  const fields = [{ name: 'from', label: 'From', ...TIME, required: true, autofocus: true }, { name: 'to', label: 'To', ...TIME, required: true }];
  async function describeRange(from, to) {
    const after = new Date(Date.parse(from) - 1).toISOString();
    const end = Math.min(Date.parse(to), Date.now() + state.skew);
    const instants = (await get(triggerPath('schedule', name, 'next'), { after, count: MOST_COUNTED + 1 })).filter((at) => Date.parse(at) <= end);
    if (!instants.length) return h('strong', null, 'No past firing falls in this range');
    const many = instants.length > MOST_COUNTED;
    return [
      h('strong', null, many ? `Over ${number(MOST_COUNTED)} firings` : plural(instants.length, 'firing')),
      h('p', null, `From ${localTime(instants[0])}${many ? '' : ` to ${localTime(instants.at(-1))}`}. Those that have fired before are left out.`),
    ];
  }
  const made = await formDialog({
    title: `Backfill ${name}`,
    verb: 'Backfill',
    fields: [
      h('p', null, `Fires the schedule for past times, ${overlap === 'allow' ? 'all at once' : 'oldest first and one at a time'}. Both ends are included, and are in ${OWN_ZONE}.`),
      inputs(fields, { to: new Date().toISOString() }),
      h('div.preview', { role: 'status' }),
    ],
    changed: preview(['from', 'to'], describeRange),
    save: (form) => send('POST', triggerPath('schedule', name, 'backfill'), { from: TIME.read(form.from.value), to: TIME.read(form.to.value) }),
  });
  if (made) announce(`Backfilling ${plural(made.firings.length + made.remaining, 'firing')}${made.existing ? `; ${number(made.existing)} had fired before` : ''}`);
  app.refresh();
}
