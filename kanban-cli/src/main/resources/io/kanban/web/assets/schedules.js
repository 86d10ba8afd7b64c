// The list of schedules, and the screen of one.

import { act } from './actions.js';
import { get, send } from './api.js';
import { VERDICTS } from './batchparts.js';
import { actionsColumn, box, nothing, pill, rowButton, table } from './boxes.js';
import { h } from './dom.js';
import { STATUSES, duration, number, plural, secondsSince, sentence, shellText } from './format.js';
import { confirm } from './forms.js';
import { icon } from './icons.js';
import { MISSED, OVERLAPS, backfill, createSchedule, editSchedule } from './schedule-forms.js';
import { app, go, link, state } from './state.js';
import { OWN_ZONE, instant, localTime, timingInWords } from './timing.js';
import { announce } from './toast.js';
import { PAGE, factList, heading, loadPage, pageTurner, triggerLink, triggerPath } from './trigger-parts.js';

const HISTORY = 10;
const MORE_HISTORY = 100;
const OVERDUE_SECONDS = 60;
const SKIPS = { missed: 'Missed', overlap: 'Overlap', paused: 'Paused', edited: 'Edited', invalid: 'Invalid' };

const pathOf = (...steps) => triggerPath('schedule', ...steps);
const historyLength = () => (state.route.more ? MORE_HISTORY : HISTORY);

export function loadSchedules() {
  return loadPage('/api/v1/schedules');
}

export async function loadSchedule(name) {
  const limit = historyLength();
  const [schedule, next, firings, skips] = await Promise.all([
    get(pathOf(name)),
    get(pathOf(name, 'next')),
    get(pathOf(name, 'firings'), { limit }),
    get(pathOf(name, 'skips'), { limit }),
  ]);
  return { schedule, next, firings, skips };
}

export function scheduleList(schedules) {
  const columns = [
    { head: 'Schedule', cell: (each) => [h('a', { href: triggerLink('schedule', each.name) }, each.name), h('p.aside', null, timingInWords(each))] },
    { head: 'Next', cell: nextFiring },
    { head: 'Last', cell: lastFiring },
    actionsColumn(buttons),
  ];
  return box(
    'Schedules',
    [schedules.length > 0 && h('span', null, `Times are in ${OWN_ZONE}`), h('button.small', { id: 'new-schedule', onclick: createSchedule }, icon('plus'), 'New schedule')],
    schedules.length ? table(columns, schedules.slice(0, PAGE), (each) => each.name) : nothing('A schedule creates a task, or runs a pipeline file, by the clock.'),
    pageTurner(schedules, (each) => each.name),
  );
}

function nextFiring({ paused, next_at: at, queued }) {
  return [
    paused ? pill('blocked', 'Paused') : at && [instant(at), secondsSince(at) > OVERDUE_SECONDS && pill('failed', 'Overdue')],
    queued > 0 && h('p.aside', null, `${plural(queued, 'firing')} queued`),
  ];
}

function lastFiring({ name, last_at: at, last_batch: batch, last_verdict: verdict, last_skip: skip }) {
  // A skip is news only until the schedule fires again.
  const skippedAt = Date.parse(/\d{4}-[\d-]+T[\d:.]+Z/.exec(skip)?.[0]);
  return [
    at ? [result({ batch, verdict }), instant(at)] : h('span.aside', null, 'Never fired'),
    skip && !(skippedAt < Date.parse(at)) && h('p', null, h('a.skip', { href: triggerLink('schedule', name) }, sentence(inOwnZone(skip)))),
  ];
}

function inOwnZone(message) {
  return message.replace(/(?<![@\d])\d{4}-[\d-]+T[\d:.]+Z/g, localTime);
}

function result({ batch, verdict }) {
  if (!verdict) return pill('skipped', 'Removed');
  return h('a.pill', { 'data-tone': verdict, title: batch, href: link({ view: 'batches', name: batch }) }, icon(verdict), VERDICTS[verdict]);
}

function buttons(schedule) {
  const subject = `schedule ${schedule.name}`;
  return [
    rowButton('Fire now', subject, () => fire(schedule)),
    schedule.paused ? rowButton('Resume', subject, () => resume(schedule)) : rowButton('Pause', subject, () => pause(schedule)),
  ];
}

function work({ file, task }) {
  return file ?? (task.command?.length ? shellText(task.command) : null);
}

async function fire(schedule) {
  const { name, overlap, task } = schedule;
  const firing = await confirm({
    title: `Fire ${name} now`,
    subject: work(schedule) ?? task.title,
    says: overlap === 'allow' ? 'It starts at once, even if another firing is under way.' : 'It starts at once, or when the firings before it have ended.',
    verb: 'Fire now',
    run: () => send('POST', pathOf(name, 'fire')),
  });
  if (firing) announce(firing.created ? `Fired ${name}` : `${name} had fired in this second already`);
  app.refresh();
}

function pause({ name }) {
  act(`${name} was not paused`, () => send('POST', pathOf(name, 'pause')), `Paused ${name}`);
}

function resume({ name }) {
  const says = 'It fires again from now on. The firings that the pause left out stay skipped, unless you backfill them.';
  confirm({ title: `Resume ${name}`, says, verb: 'Resume', run: () => send('POST', pathOf(name, 'resume')) }).then(app.refresh);
}

async function remove({ name, queued }) {
  const says = `This cannot be undone. ${queued ? `Its ${plural(queued, 'queued firing')} will be cancelled. ` : ''}Firings that have started go on.`;
  if (await confirm({ title: `Remove ${name}`, says, verb: 'Remove', danger: true, run: () => send('DELETE', pathOf(name)) })) go({ schedule: '', more: '' });
}

export function scheduleScreen({ schedule, next, firings, skips }) {
  const { name, paused, task } = schedule;
  const subject = `schedule ${name}`;
  return [
    heading(name, paused && pill('blocked', 'Paused'), [
      buttons(schedule),
      rowButton('Backfill', subject, () => backfill(schedule)),
      rowButton('Edit', subject, () => editSchedule(schedule)),
      rowButton('Remove', subject, () => remove(schedule)),
    ]),
    h(
      'div.pair',
      null,
      box('Definition', null, factList({
        When: [timingInWords(schedule), ' ', schedule.cron && h('code.aside', null, schedule.cron)],
        Task: !schedule.file && task.title,
        [schedule.file ? 'File' : 'Command']: work(schedule) && h('code.prose', null, work(schedule)),
        Directory: work(schedule) && (task.cwd ?? schedule.directory),
        Lane: task.lane,
        'After downtime': MISSED[schedule.missed],
        'On an overlap': OVERLAPS[schedule.overlap],
        Keeps: schedule.keep ? `The last ${number(schedule.keep)}, and those that failed` : 'Every batch',
      })),
      box(
        'Next firings',
        `in ${OWN_ZONE}`,
        paused ? nothing('None, until it is resumed.') : h('ol.upcoming', null, next.map((at) => h('li', null, instant(at)))),
        schedule.queued > 0 && nothing(`${plural(schedule.queued, 'firing')} queued, to start one at a time.`),
      ),
    ),
    box('Last results', [moreLink(firings), firings.length > 0 && h('a', { href: link({ view: 'batches', pipeline: name }) }, 'All runs')], firings.length ? table(RESULT_COLUMNS, firings, (each) => each.batch) : nothing('It has not fired yet.')),
    box('Skipped firings', moreLink(skips), skips.length ? table(skipColumns(name), skips, (each) => each.id) : nothing('None is on record.')),
  ];
}

function moreLink(shown) {
  return shown.length === HISTORY && !state.route.more && h('a', { href: link({ more: 1 }) }, `Show up to ${MORE_HISTORY}`);
}

const RESULT_COLUMNS = [
  { head: 'Firing', cell: (firing) => instant(firing.scheduled_at) },
  { head: 'Result', cell: result },
  { head: 'Tasks', cell: ({ counts }) => Object.keys(STATUSES).filter((status) => counts[status]).map((status) => `${number(counts[status])} ${STATUSES[status].name.toLowerCase()}`).join(', ') },
  { head: 'Took', kind: 'count', cell: ({ verdict, duration_seconds: seconds }) => ['done', 'failed'].includes(verdict) && duration(seconds, true) },
];

function skipColumns(name) {
  // The message starts with what the other cells say.
  const why = ({ message }) => message.slice(message.indexOf(': ', `Schedule ${name}`.length) + 2);
  return [
    { head: 'Firing', cell: ({ data }) => [data.count > 1 && `${number(data.count)} up to `, instant(data.scheduled_at)] },
    { head: 'Reason', cell: ({ data }) => pill(data.reason === 'invalid' ? 'failed' : 'blocked', SKIPS[data.reason] ?? data.reason) },
    { head: 'Why', cell: ({ data }) => sentence(why(data)) },
  ];
}
