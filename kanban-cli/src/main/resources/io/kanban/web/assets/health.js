import { get, send } from './api.js';
import { h } from './dom.js';
import { STATUSES, duration, number, plural, secondsSince, sentence, sum } from './format.js';
import { needingAPerson } from './header.js';
import { icon } from './icons.js';
import { when } from './parts.js';
import { plot } from './plot.js';
import { app, link, state } from './state.js';
import { complain } from './toast.js';

const RANGES = { 1: '1 hour', 6: '6 hours', 24: '24 hours' };
const AGE_SCALES = [10, 30, 60, 120, 240, 600, 1200, 1800, 3600, 7200, 14_400, 28_800, 43_200, 86_400];
const LANE_COLUMNS = ['todo', 'ready', 'running', 'blocked', 'failed', 'done'];

function hours() {
  return Object.hasOwn(RANGES, state.route.range) ? state.route.range : '1';
}

export const health = {
  load() {
    return get('/page/history', { hours: hours() });
  },

  draw(history) {
    const { stats, resources } = state.overview;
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
      stats.lanes.length > 0 && box('Lanes', null, table(['Lane', '', ...LANE_COLUMNS.map((status) => STATUSES[status].name), ''], stats.lanes.map(lane))),
      resources.length > 0 && box('Resources', null, table(['Resource', 'In use', 'Slots'], resources.map((each) => [each.name, each.in_use, each.limit]))),
    );
  },
};

function tile(tone, name, value, note) {
  return h('div.box.tile', { 'data-tone': tone }, h('h2', null, icon(tone), name), h('strong', null, value), h('span.aside', null, note));
}

function box(title, note, content) {
  return h('section.box', { key: title, 'aria-label': title }, h('header', null, h('h2', null, title), h('span.aside', null, note)), content);
}

function table(heads, rows) {
  const body = rows.map((cells) => h('tr', null, cells.map((cell) => h('td', null, cell))));
  return h('div.table', null, h('table', null, h('thead', null, h('tr', null, heads.map((head) => h('th', null, head)))), h('tbody', null, body)));
}

function throughput({ points, step_seconds: step }) {
  const key = (tone, text) => h('span.key', { 'data-tone': tone }, text);
  return box('Throughput', [key('done', 'completed'), key('failed', 'failed'), `per ${step === 60 ? 'minute' : `${step / 60} minutes`}`], plot({
    name: 'Attempts completed and failed over time',
    kind: 'bars',
    tones: ['done', 'failed'],
    points: points.map(({ at, completed, failed }) => completed == null
      ? { at, title: 'unknown' }
      : { at, values: [completed, failed], title: `${number(completed)} completed, ${number(failed)} failed` }),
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
  if (!all.length) {
    return h('p.nothing', null, 'None is running, so tasks that have a command wait. Start one with ', h('code', null, 'kanban dispatch'), '.');
  }
  return table(['Host', '', 'Workers', 'Takes', 'Last pass', 'Up for'], all.map((each) => [
    [each.host, h('span.aside', null, ` pid ${each.pid}`)],
    condition(each),
    each.workers,
    [each.lanes.join(', ') || 'every lane', each.batch && `, batch ${each.batch}`],
    when(each.last_pass_at),
    duration(secondsSince(each.started_at), true),
  ]));
}

function workers(all) {
  return table(['Worker', '', 'Busy', 'Takes', 'Last seen', 'Up for'], all.map((each) => [
    [each.name, h('span.aside', null, ` on ${each.host}, pid ${each.pid}`)],
    condition(each),
    `${Math.min(each.running, each.concurrency)} of ${each.concurrency}`,
    `${[...each.types, ...(each.takes_untyped ? ['tasks without a type'] : [])].join(', ')} in ${each.lanes.join(', ') || 'every lane'}`,
    when(each.last_seen_at),
    duration(secondsSince(each.started_at), true),
  ]));
}

function condition({ problem }) {
  return problem ? h('span.problem', null, sentence(problem)) : h('span.pill', { 'data-tone': 'done' }, 'Healthy');
}

function lane({ name, paused, limit, counts, cooling_until: cooling }) {
  const pill = (tone, text) => h('span.pill', { 'data-tone': tone }, text);
  const verb = paused ? 'resume' : 'pause';
  const onclick = () => send('POST', `/api/v1/lanes/${encodeURIComponent(name)}/${verb}`)
    .catch((error) => complain(`Lane ${name} was not changed`, error))
    .then(app.refresh);
  return [
    h('a', { href: link({ view: 'board', lane: name }) }, name),
    [paused && pill('blocked', 'Paused'), cooling && pill('todo', 'Cooling down'), limit != null && pill('skipped', `${limit} at once`)],
    ...LANE_COLUMNS.map((status) => h('span', { class: !counts[status] && 'zero' }, number(counts[status]))),
    h('button.small', { 'aria-label': `${verb} lane ${name}`, onclick }, paused ? 'Resume' : 'Pause'),
  ];
}
