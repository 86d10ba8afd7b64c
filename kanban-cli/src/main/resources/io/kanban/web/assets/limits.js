// The lanes and the resources in Health: their limits, the use of those, and the forms that change them.

import { get, send } from './api.js';
import { actionsColumn, box, countColumn, listTurner, nothing, pageOf, pill, rowButton, table } from './boxes.js';
import { h } from './dom.js';
import { FLAG, NAME, NUMBER, inputs, seconds } from './fields.js';
import { STATUSES, ago, number, plural } from './format.js';
import { confirm, formDialog, recordForm } from './forms.js';
import { icon } from './icons.js';
import { NO_FILTERS, app, go, link, state } from './state.js';
import { localTime } from './timing.js';
import { announce } from './toast.js';

const COUNTED = ['todo', 'ready', 'running', 'review', 'blocked', 'failed', 'done'];
const PAUSES = { '': 'Until it is resumed', '10m': '10 minutes', '1h': '1 hour', '8h': '8 hours', '1d': '1 day', other: 'Another length' };

const RATE = { name: 'rate', label: 'Rate of starts', ...NAME, hint: 'None, or such as 100/m' };
const LANE_FIELDS = [
  { name: 'limit', label: 'Slots', ...NUMBER, hint: 'No limit', autofocus: true },
  RATE,
  { name: 'max_attempts', label: 'Attempts', ...NUMBER, hint: 'The default' },
  { name: 'timeout', label: 'Timeout', ...seconds('timeout_seconds'), hint: 'None' },
  { name: 'backoff', label: 'First back-off', ...seconds('backoff_seconds'), hint: 'The default' },
  { name: 'max_backoff', label: 'Longest back-off', ...seconds('max_backoff_seconds'), hint: '1h' },
  { name: 'backoff_policy', label: 'Back-off grows', ...NAME, choices: { exponential: 'Exponentially', linear: 'Linearly', fixed: 'Not at all' } },
  { name: 'lease', label: 'Lease', ...seconds('lease_seconds'), hint: 'The default' },
];
const RESOURCE_FIELDS = [
  { name: 'limit', label: 'Slots', ...NUMBER, hint: '1', autofocus: true },
  RATE,
  { name: 'ordered', label: 'Start its tasks in order', ...FLAG },
  { name: 'prefix', label: 'For each name that starts so', ...FLAG },
];

const lanePath = (name, ...rest) => ['/api/v1/lanes', encodeURIComponent(name), ...rest].join('/');
const resourcePath = (name) => `/api/v1/resources/${encodeURIComponent(name)}`;

/** The page and the text to look for are in the address, under the list's own name. */
export async function loadNamed(list) {
  const find = state.route[list];
  return { ...(await get(`/page/${list}`, { find, page: pageOf(list) })), find };
}

export function laneBox(lanes) {
  const columns = [
    { head: 'Lane', cell: (lane) => [h('a', { href: link({ ...NO_FILTERS, view: 'board', lane: lane.name }) }, lane.name), laneCondition(lane)] },
    { head: 'Limits', cell: (lane) => [lane.limit != null && slots(lane.counts.running, lane.limit), rate(lane)] },
    ...COUNTED.map((status) => countColumn(STATUSES[status].name, (lane) => lane.counts[status])),
    actionsColumn((lane) => [
      rowButton('Limits', `of lane ${lane.name}`, () => editLane(lane)),
      lane.paused || lane.paused_until ? rowButton('Resume', `lane ${lane.name}`, () => resume(lane)) : rowButton('Pause', `lane ${lane.name}`, () => pause(lane)),
    ]),
  ];
  return Boolean(lanes.count || lanes.find) && pagedBox('Lanes', null, columns, lanes);
}

export function resourceBox(resources) {
  const columns = [
    { head: 'Resource', cell: (each) => [each.name, each.prefix && pill('todo', 'Prefix'), each.ordered && pill('todo', 'In order')] },
    { head: 'Limits', cell: (each) => (each.prefix ? prefixUse(each) : [slots(each.in_use, each.limit), rate(each)]) },
    countColumn('Queued', (each) => each.queued),
    actionsColumn((each) => rowButton('Limits', `of resource ${each.name}`, () => editResource(each))),
  ];
  const add = h('button.small', { id: 'new-resource', onclick: addResource }, icon('plus'), 'Limit a resource');
  if (!resources.count && !resources.find) return box('Resources', add, nothing('A resource limits the tasks that name it, in any lane.'));
  return pagedBox('Resources', [h('span', null, 'longest queues first'), add], columns, resources);
}

function pagedBox(title, note, columns, loaded) {
  const list = title.toLowerCase();
  const wanted = state.route[list] ?? '';
  const oninput = (event) => go({ [list]: event.target.value, [`${list}_page`]: '' }, { replace: true });
  const drawn = (field) => field !== document.activeElement && (field.value = wanted);
  return box(
    title,
    [note, (loaded.count > loaded.page_size || loaded.find) && h('input', { type: 'search', placeholder: 'Find by name', 'aria-label': `Find ${list}`, oninput, drawn })],
    loaded.count ? table(columns, loaded.rows, ({ name }) => name) : nothing('No name matches.'),
    listTurner(list, loaded),
  );
}

function laneCondition({ paused, paused_until: until, cooling_until: cooling }) {
  return [
    until ? h('span.pill', { 'data-tone': 'blocked', title: localTime(until) }, `Paused; resumes ${ago(until).replace('just ', '')}`) : paused && pill('blocked', 'Paused'),
    cooling && pill('todo', 'Cooling down'),
  ];
}

function meter(used, most, text) {
  const full = used >= most;
  return h('div.use', { 'data-tone': full ? 'blocked' : 'running' }, h('i', { style: `--used: ${full ? 100 : (100 * used) / most}%` }), text);
}

function slots(used, limit) {
  return meter(used, limit, `${number(used)} of ${plural(limit, 'slot')}`);
}

function rate({ rate: text, recent_starts: starts }) {
  return text && meter(starts, parseInt(text, 10), `${number(starts)} of ${text}`);
}

/** Its limits are for each resource, and its use is the sum of all, so one is no share of the other. */
function prefixUse({ limit, rate: text, in_use: used, recent_starts: starts }) {
  return [`${plural(limit, 'slot')}${text ? ` and ${text}` : ''} each`, h('p.aside', null, `${number(used)} in use${text ? `, ${plural(starts, 'recent start')}` : ''} in all`)];
}

async function pause({ name }) {
  const fields = [{ name: 'pause', label: 'For how long', ...NAME, choices: PAUSES }, { name: 'other', label: 'Length', ...NAME, hint: 'Such as 90m' }];
  const paused = await formDialog({
    title: `Pause ${name}`,
    verb: 'Pause',
    fields: [h('p', null, 'The lane starts nothing meanwhile. What is running goes on.'), inputs(fields)],
    changed(form) {
      const { other } = form.elements;
      other.required = form.elements.pause.value === 'other';
      other.parentElement.style.visibility = other.required ? '' : 'hidden';
    },
    save: ({ pause: choice, other }) => send('POST', lanePath(name, 'pause'), { for: (other.required ? other : choice).value || null }),
  });
  if (paused) announce(`Paused ${name}${paused.paused_until ? ` until ${localTime(paused.paused_until)}` : ''}`);
  app.refresh();
}

function resume({ name, counts }) {
  const says = counts.ready ? `Its ${plural(counts.ready, 'ready task')} can start at once.` : 'Its tasks start as they become ready.';
  confirm({ title: `Resume ${name}`, says, verb: 'Resume', run: () => send('POST', lanePath(name, 'resume')) }).then(app.refresh);
}

async function editLimits(kind, record, fields, path, note) {
  const saved = await recordForm({
    title: `Limits of ${kind} ${record.name}`,
    verb: 'Save',
    record,
    fields,
    layout: [h('p.aside', null, 'They bind every dispatcher and worker from the next claim on. ', note), inputs(fields, record)],
    load: async () => (await get(`/api/v1/${kind}s`)).find(({ name }) => name === record.name) ?? record,
    save: (changes, current) => (Object.keys(changes).length ? send('PATCH', path, bodyOf(kind, changes, current)) : null),
  });
  if (saved) announce(`Saved the limits of ${record.name}`);
  app.refresh();
}

/** A resource that had its prefix's settings gets its own, and those must be the ones that the form showed. */
function bodyOf(kind, changes, current) {
  return kind === 'lane' ? changes : { ...Object.fromEntries(RESOURCE_FIELDS.map(({ name }) => [name, current[name]])), ...changes };
}

function editLane(lane) {
  return editLimits('lane', lane, LANE_FIELDS, lanePath(lane.name), 'An empty field removes its setting.');
}

function editResource(resource) {
  const { name } = resource;
  async function clear(event) {
    event.currentTarget.closest('dialog').close();
    const says = 'It gets the settings of a prefix that matches it, or else one slot, no rate and no order.';
    await confirm({ title: `Clear the limits of ${name}`, says, verb: 'Clear', danger: true, run: () => send('DELETE', resourcePath(name)) });
    app.refresh();
  }
  return editLimits('resource', resource, RESOURCE_FIELDS, resourcePath(name), h('button.link', { type: 'button', onclick: clear }, 'Clear them all'));
}

async function addResource() {
  const fields = [{ name: 'name', label: 'Name', ...NAME, hint: 'gpu', required: true, autofocus: true, wide: true }, ...RESOURCE_FIELDS];
  const save = ({ name, ...changes }) => send('PATCH', resourcePath(name ?? ''), Object.keys(changes).length ? changes : { limit: 1 });
  const saved = await recordForm({ title: 'Limit a resource', verb: 'Save', fields, save });
  if (saved) announce(`Saved the limits of ${saved.name}`);
  app.refresh();
}
