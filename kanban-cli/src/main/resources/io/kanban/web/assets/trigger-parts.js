// What the screens of schedules and of hooks share.

import { get } from './api.js';
import { turner } from './boxes.js';
import { h } from './dom.js';
import { icon } from './icons.js';
import { go, link, state, viewLink } from './state.js';

export const PAGE = 25;

export function triggerPath(kind, name, ...rest) {
  return `/api/v1/${kind}s/${[name, ...rest].map(encodeURIComponent).join('/')}`;
}

export function triggerLink(kind, name) {
  return link({ view: 'triggers', [kind]: name, after: '' });
}

export function heading(name, condition, buttons) {
  return h(
    'header.trigger-head',
    null,
    h('a.button', { href: viewLink('triggers'), 'aria-label': 'Back to Triggers' }, icon('left')),
    h('h2', null, name),
    condition,
    h('div.actions', null, buttons),
  );
}

/** `facts` maps names to values. Those without a value are left out. */
export function factList(facts) {
  return h('dl.facts', null, Object.entries(facts).filter(([, value]) => value).map(([name, value]) => [h('dt', null, name), h('dd', null, value)]));
}

/** Setting replaces whatever has the name, so a form for a new one looks first. */
export async function requireUnused(kind, name) {
  // An address cannot hold these as a step of its path.
  if (!name || /^\.\.?$/.test(name)) throw new Error(`a ${kind} needs a name that is more than dots`);
  const existing = await get(triggerPath(kind, name)).catch((error) => {
    if (error.status !== 404) throw error;
  });
  if (existing) throw new Error(`there is a ${kind} named ${name} already. Choose another name, or edit that one`);
}

// The address holds the last entry of each earlier page. No name or id has a slash.
const earlierPages = () => (state.route.after ? state.route.after.split('/') : []);

/** The page that the address names, with one more entry if another page follows. */
export function loadPage(path) {
  return get(path, { start_after: earlierPages().at(-1), limit: PAGE + 1 });
}

export function pageTurner(loaded, cursorOf) {
  const earlier = earlierPages();
  const to = (cursors) => () => go({ after: cursors.join('/') });
  return turner(`Page ${earlier.length + 1}`, earlier.length > 0 && to(earlier.slice(0, -1)), loaded.length > PAGE && to([...earlier, cursorOf(loaded[PAGE - 1])]));
}
