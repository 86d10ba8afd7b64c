// Small pieces that several views use.

import { h } from './dom.js';
import { STATUSES, ago, hue, number } from './format.js';
import { icon } from './icons.js';
import { go, link, state } from './state.js';

export function statusPill(status) {
  return h('span.pill', { 'data-tone': status }, icon(status), STATUSES[status].name);
}

export function labelChip(label) {
  return h('span.chip', { style: `--hue: ${hue(label)}`, 'data-label': label, title: label }, label);
}

export function when(time) {
  return h('time', { datetime: time, title: new Date(time).toLocaleString() }, ago(time));
}

export function iconButton(name, label, onclick, props = {}) {
  return h('button.plain', { type: 'button', title: label, 'aria-label': label, onclick, ...props }, icon(name));
}

export function taskLink(task) {
  return h(
    'a.task-link',
    { href: link({ task: task.id }), 'data-id': task.id, 'data-tone': task.status, title: STATUSES[task.status].name },
    icon(task.status),
    h('span.id', null, `#${task.id}`),
    h('span.name', null, task.title),
  );
}

/** What a dispatcher would run for the task: its own command, or else its lane's, which a typed task does not use. */
export function commandOf(task) {
  if (task.command?.length) return task.command;
  const commands = state.overview?.lane_commands ?? {};
  return !task.type && Object.hasOwn(commands, task.lane) ? commands[task.lane] : [];
}

export function empty(iconName, title, ...content) {
  const blocks = content.map((each) => (typeof each === 'string' ? h('p', null, each) : each));
  return h('div.empty', null, h('div.emblem', null, icon(iconName)), h('h2', null, title), blocks);
}

export function pageParameters() {
  return state.route.page.split(',').filter((each) => /^[a-z]+:\d{1,9}$/.test(each));
}

/** Buttons that turn a column's pages, if it has more than one. */
export function pager(status, { counts, columns, page_size: size }) {
  if (counts[status] <= size) return null;
  const { page } = columns[status];
  const last = Math.min((page + 1) * size, counts[status]);
  const turn = (step) => (event) => {
    const others = pageParameters().filter((each) => !each.startsWith(`${status}:`));
    go({ page: [...others, ...(page + step > 0 ? [`${status}:${page + step}`] : [])].join() });
    event.currentTarget.closest('section').querySelector('.cards')?.scrollTo(0, 0);
  };
  return h(
    'footer.pager',
    { 'data-repeats': true },
    iconButton('left', 'Previous page', turn(-1), { disabled: page === 0 }),
    h('span', null, `${number(page * size + 1)}–${number(last)} of ${number(counts[status])}`),
    iconButton('right', 'Next page', turn(1), { disabled: last >= counts[status] }),
  );
}
