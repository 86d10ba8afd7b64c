// What the screens of the Batches view share.

import { h } from './dom.js';
import { duration, secondsSince } from './format.js';
import { icon } from './icons.js';
import { iconButton } from './parts.js';
import { go, link, state } from './state.js';

export const VERDICTS = { running: 'Running', blocked: 'Needs you', done: 'Succeeded', failed: 'Failed' };
const DAY_AND_TIME = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric', hour: 'numeric', minute: '2-digit' });

export function batchPath(name, ...rest) {
  return `/api/v1/batches/${[name, ...rest].map(encodeURIComponent).join('/')}`;
}

/** The address of a screen of this view: all batches, a `pipeline`, that with `compare`, or the batch `name`. */
export function screenLink(screen) {
  return link({ view: 'batches', name: '', pipeline: '', compare: '', page: '', task: '', ...screen });
}

export function verdictPill({ verdict }) {
  return h('span.pill', { 'data-tone': verdict }, icon(verdict), VERDICTS[verdict]);
}

export function secondsOf(batch) {
  return batch.ended_at ? batch.duration_seconds : Math.max(0, Math.floor(secondsSince(batch.started_at)));
}

export function durationOf(batch) {
  return duration(secondsOf(batch), true);
}

/** A firing is known by the instant that it stands for, which for a backfill is not when it ran. */
export function runName({ name, pipeline }) {
  const rest = name.slice(pipeline.length + 1);
  if (name[pipeline.length] === '@' && Date.parse(rest)) return DAY_AND_TIME.format(Date.parse(rest));
  return rest || name;
}

export function startOf({ started_at: at }) {
  return h('time', { datetime: at, title: new Date(at).toLocaleString() }, DAY_AND_TIME.format(Date.parse(at)));
}

export function crumbs(...links) {
  const all = [['Batches', screenLink({})], ...links];
  return h('nav.crumbs', { 'aria-label': 'Path' }, all.map(([text, href]) => h('a', { href }, text)));
}

/** Where each page so far began. The address keeps them all, so that one can turn back. */
export function pageStarts() {
  return state.route.page.split(',').filter((each) => /^\d{1,15}$/.test(each));
}

/** `next` is where the following page begins, if there is one. */
export function pageButtons(next, label, [back, on] = ['Newer', 'Older']) {
  const starts = pageStarts();
  return (starts.length > 0 || next != null) && h(
    'footer.pager',
    null,
    iconButton('left', back, () => go({ page: starts.slice(0, -1).join() }), { disabled: !starts.length }),
    h('span', null, label ?? `Page ${starts.length + 1}`),
    iconButton('right', on, () => go({ page: [...starts, next].join() }), { disabled: next == null }),
  );
}
