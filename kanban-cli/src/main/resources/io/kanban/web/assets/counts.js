// How many tasks have each status, and how far one task has come.

import { h } from './dom.js';
import { STATUSES, number, sum } from './format.js';

/** From what has ended to what has not begun, so that a bar fills from the left. */
const ALONG_A_BAR = ['done', 'failed', 'cancelled', 'skipped', 'blocked', 'review', 'running', 'ready', 'todo', 'triage'];
const BY_URGENCY = ['failed', 'blocked', 'review', 'triage', 'running', 'ready', 'todo', 'cancelled', 'skipped', 'done'];

export const ENDED = ['done', 'failed', 'cancelled', 'skipped'];

export function total(counts, statuses = ALONG_A_BAR) {
  return sum(statuses.map((status) => counts[status] ?? 0));
}

/** The statuses that any task has. The first matters most. */
export function present(counts) {
  return BY_URGENCY.filter((status) => counts[status]);
}

export function countText(counts, status) {
  return `${number(counts[status])} ${STATUSES[status].name.toLowerCase()}`;
}

export function countsText(counts) {
  return present(counts).map((status) => countText(counts, status)).join(', ');
}

/** Each status with its part of the whole. One failure among thousands still gets a part that can be seen. */
export function shares(counts) {
  const weights = ALONG_A_BAR.filter((status) => counts[status]).map((status) => [status, Math.max(0.03, counts[status] / total(counts))]);
  const whole = sum(weights.map(([, weight]) => weight));
  return weights.map(([status, weight]) => [status, weight / whole]);
}

export function countBar(counts) {
  const parts = shares(counts).map(([status, share]) => h('i', { 'data-tone': status, style: `width: ${100 * share}%` }));
  return h('span.shares', { role: 'img', 'aria-label': countsText(counts), title: countsText(counts) }, parts);
}

export function progressBar({ done, total: all, note }) {
  const amount = all == null ? number(done) : `${number(done)} of ${number(all)}`;
  return h(
    'div.progress',
    null,
    all > 0 && h('span.shares', { 'aria-hidden': true }, h('i', { 'data-tone': 'running', style: `width: ${Math.min(100, (100 * done) / all)}%` })),
    h('span.amount', null, amount, note && ` · ${note}`),
  );
}
