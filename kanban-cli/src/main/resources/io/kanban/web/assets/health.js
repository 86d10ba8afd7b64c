import { get } from './api.js';
import { box, countColumn, nothing, table } from './boxes.js';
import { h } from './dom.js';
import { duration, number, plural, secondsSince, sentence, sum } from './format.js';
import { needingAPerson } from './header.js';
import { icon } from './icons.js';
import { laneBox, loadNamed, resourceBox } from './limits.js';
import { when } from './parts.js';
import { plot } from './plot.js';
import { link, state } from './state.js';

const RANGES = { 1: '1 hour', 6: '6 hours', 24: '24 hours' };
const AGE_SCALES = [10, 30, 60, 120, 240, 600, 1200, 1800, 3600, 7200, 14_400, 28_800, 43_200, 86_400];
const UP_FOR = { head: 'Up for', kind: 'count', cell: (each) => duration(secondsSince(each.started_at), true) };

function hours() {
  return Object.hasOwn(RANGES, state.route.range) ? state.route.range : '1';
}

export const health = {
  async load() {
    const [history, lanes, resources] = await Promise.all([get('/page/history', { hours: hours() }), loadNamed('lanes'), loadNamed('resources')]);
    return { history, lanes, resources };
  },

  draw({ history, lanes, resources }) {
    const { stats } = state.overview;
    const total = (name) => sum(history.points.map((point) => point[name] ?? 0));
    const age = stats.oldest_ready_age_seconds;
    return h(
      'div.sheet.wide',
      null,
      h(
        'div.tiles',
        null,
        tile('ready', 'Ready', number(stats.counts.ready), age == null ? 'nothing is queued' : `the oldest for ${duration(age, true)}`),
        tile('running', 'Running', number(stats.counts.running), `${number(stats.counts.todo)} more to do later`),
        tile('done', 'Completed', number(total('completed')), `in ${RANGES[hours()]}; ${plural(total('failed'), 'attempt')} failed`),
        tile('blocked', 'Need a person', number(needingAPerson()), h('a', { href: link({ view: 'inbox' }) }, 'See them')),
      ),
      h('nav.ranges', { 'aria-label': 'Period' }, Object.entries(RANGES).map(([range, name]) =>
        h('a', { href: link({ range }), 'aria-current': range === hours() ? 'true' : null }, name))),
      h('div.pair', null, throughput(history), queueAge(history)),
      box('Dispatchers', null, dispatchers(stats.dispatchers)),
      stats.workers.length > 0 && box('Library workers', null, workers(stats.workers)),
      laneBox(lanes),
      resourceBox(resources),
    );
  },
};

function tile(tone, name, value, note) {
  return h('div.box.tile', { 'data-tone': tone }, h('h2', null, icon(tone), name), h('strong', null, value), h('span.aside', null, note));
}

function throughput({ points, step_seconds: step }) {
  const key = (tone, text) => h('span.key', { 'data-tone': tone }, text);
  return box('Throughput', [key('done', 'tasks completed'), key('failed', 'attempts failed'), `per ${step === 60 ? 'minute' : `${step / 60} minutes`}`], plot({
    name: 'Tasks completed and attempts failed over time',
    kind: 'bars',
    tones: ['done', 'failed'],
    points: points.map(({ at, completed, failed }) => completed == null
      ? { at, title: 'unknown' }
      : { at, values: [completed, failed], title: `${plural(completed, 'task')} completed, ${plural(failed, 'attempt')} failed` }),
    ceiling(most) {
      const power = 10 ** Math.floor(Math.log10(Math.max(most, 1)));
      return [2, 4, 6, 8, 10].map((times) => times * power).find((top) => top >= most);
    },
    label: number,
  }));
}

function queueAge({ points }) {
  return box('Queue age', 'how long the oldest ready task had waited', plot({
    name: 'Age of the oldest ready task over time',
    kind: 'line',
    tones: ['ready'],
    points: points.map(({ at, queue_age_seconds: age }) => (age == null ? { at, title: 'unknown' } : { at, values: [age], title: duration(age, true) })),
    ceiling: (most) => AGE_SCALES.find((top) => top >= most) ?? Math.ceil(most / 172_800) * 172_800,
    label: (seconds) => duration(seconds),
  }));
}

function dispatchers(all) {
  if (!all.length) return nothing('None is running, so tasks that have a command wait. Start one with ', h('code', null, 'kanban dispatch'), '.');
  const columns = [
    { head: 'Host', cell: (each) => [each.host, h('span.aside', null, ` pid ${each.pid}`)] },
    { head: 'State', cell: condition },
    { head: 'Takes', cell: (each) => [each.lanes.join(', ') || 'every lane', each.batch && `, batch ${each.batch}`] },
    countColumn('Workers', (each) => each.workers),
    { head: 'Last pass', kind: 'count', cell: (each) => when(each.last_pass_at) },
    UP_FOR,
  ];
  return table(columns, all, (each) => `${each.host} ${each.pid} ${each.started_at}`);
}

function workers(all) {
  const columns = [
    { head: 'Worker', cell: (each) => [each.name, h('p.aside', null, `on ${each.host}, pid ${each.pid}`)] },
    { head: 'State', cell: condition },
    { head: 'Takes', cell: (each) => `${[...each.types, ...(each.takes_untyped ? ['tasks without a type'] : [])].join(', ')} in ${each.lanes.join(', ') || 'every lane'}` },
    { head: 'Busy', kind: 'count', cell: (each) => `${Math.min(each.running, each.concurrency)} of ${each.concurrency}` },
    { head: 'Last seen', kind: 'count', cell: (each) => when(each.last_seen_at) },
    UP_FOR,
  ];
  return table(columns, all, (each) => `${each.name} ${each.host} ${each.pid} ${each.started_at}`);
}

function condition({ problem }) {
  return problem ? h('span.problem', null, sentence(problem)) : h('span.pill', { 'data-tone': 'done' }, 'Healthy');
}
