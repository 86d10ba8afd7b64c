import { h } from './dom.js';
import { createTask } from './editor.js';
import { number, plural, sentence, sum } from './format.js';
import { icon } from './icons.js';
import { showKeys } from './keys.js';
import { iconButton } from './parts.js';
import { VIEWS, link, state, viewLink } from './state.js';
import { recall, remember } from './storage.js';

export const NEEDS_A_PERSON = ['blocked', 'review', 'failed'];
const VIEW_NAMES = { board: 'Board', inbox: 'Needs you', batches: 'Batches', graph: 'Graph', triggers: 'Triggers', health: 'Health' };
const CONNECTIONS = { connecting: 'Connecting', live: 'Live', offline: 'Offline', failing: 'Not live', locked: 'Locked' };

document.documentElement.dataset.theme = recall('theme') ?? '';

export function needingAPerson() {
  return sum(NEEDS_A_PERSON.map((status) => state.overview?.stats.counts[status] ?? 0));
}

export function header() {
  return h(
    'header.top',
    null,
    h('h1.brand', null, h('img', { src: '/assets/icon.svg', alt: '' }), h('span', null, state.overview?.name ?? 'kanban')),
    h('nav.tabs', { 'aria-label': 'Views' }, VIEWS.map(tab)),
    h('span.connection', { 'data-state': state.connection }, CONNECTIONS[state.connection]),
    iconButton('keys', 'Keyboard shortcuts (?)', showKeys, { class: 'wide-only' }),
    iconButton('theme', 'Switch between light and dark', switchTheme, { id: 'theme' }),
    h('button.primary', { id: 'new-task', title: 'New task (n)', onclick: () => createTask() }, icon('plus'), 'New task'),
  );
}

function tab(view) {
  const waiting = view === 'inbox' && needingAPerson();
  return h(
    'a',
    { href: viewLink(view), 'aria-current': view === state.route.view ? 'page' : null },
    icon(view),
    VIEW_NAMES[view],
    waiting > 0 && h('span.badge', null, number(waiting)),
  );
}

/** Choosing the system's own theme goes back to following the system. */
function switchTheme() {
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  const next = (document.documentElement.dataset.theme || system) === 'dark' ? 'light' : 'dark';
  document.documentElement.dataset.theme = next === system ? '' : next;
  remember('theme', document.documentElement.dataset.theme);
}

export function banner() {
  const content = {
    offline: 'The server does not answer, so this may be out of date. Trying again…',
    failing: state.trouble && `This may be out of date. ${sentence(state.trouble.message)} Trying again…`,
    locked: ['The server no longer accepts this browser’s token. ', h('a', { href: '/unlock' }, 'Enter the new one')],
  }[state.connection];
  return content && h('div.banner', { role: 'alert' }, icon('alert'), h('span', null, content));
}

export function dispatcherSummary({ dispatchers, workers: library }) {
  const workers = plural(sum(dispatchers.map((each) => each.workers)), 'worker');
  const [tone, text] = dispatchers.some((each) => each.problem)
    ? ['failed', 'A dispatcher has a problem']
    : library.some((each) => each.problem)
      ? ['failed', 'A library worker is silent']
      : dispatchers.length
        ? ['done', `${plural(dispatchers.length, 'dispatcher')} · ${workers}`]
        : library.length
          ? ['done', plural(library.length, 'library worker')]
          : ['skipped', 'No dispatcher'];
  return h('a.dispatchers.wide-only', { href: link({ view: 'health', task: '' }), 'data-tone': tone }, icon('health'), text);
}
