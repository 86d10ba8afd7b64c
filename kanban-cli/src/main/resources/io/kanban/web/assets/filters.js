// The bar under the header: the search box, the filters, and the board's tools.

import { get } from './api.js';
import { h } from './dom.js';
import { number } from './format.js';
import { dispatcherSummary } from './header.js';
import { icon } from './icons.js';
import { importButton } from './importing.js';
import { select, selection } from './selection.js';
import { NO_FILTERS, app, filtered, go, link, state } from './state.js';

const PAUSE_MS = 180;
const suggestions = { lane: [], batch: [], label: [] };
const typing = new Map();
/** The boxes whose present typing has an entry in the browser's history already. */
const entered = new Set();

export function filterBar() {
  const { route, overview, data } = state;
  return h(
    'div.filters',
    { role: 'search' },
    h(
      'label.search',
      null,
      icon('search'),
      h('input', { id: 'search', type: 'search', placeholder: 'Search, or #id', 'aria-label': 'Search', ...typed('q') }),
      h('kbd.wide-only', null, '/'),
    ),
    overview?.lane_count > overview?.lane_names.length ? nameFilter('lane', 'Lane') : laneChoice(overview?.lane_names ?? [], route.lane),
    nameFilter('batch', 'Batch'),
    nameFilter('label', 'Label'),
    route.view === 'board' && [
      h('button.tool', { id: 'select', title: 'Select cards (x)', 'aria-pressed': selection.on, onclick: () => select(!selection.on) }, icon('done'), h('span', null, 'Select')),
      importButton(),
    ],
    filtered() && h('a.clear', { href: link(NO_FILTERS) }, 'Clear'),
    data?.search_limit && h('span.note', null, `Only the best ${number(data.search_limit)} matches are shown.`),
    overview && dispatcherSummary(overview.stats),
  );
}

function laneChoice(names, chosen) {
  return h(
    'select',
    { id: 'lane', 'aria-label': 'Lane', value: chosen, onchange: (event) => go({ lane: event.target.value }) },
    h('option', { value: '' }, 'All lanes'),
    [...new Set([...names, chosen].filter(Boolean))].map((name) => h('option', { key: `lane ${name}`, value: name }, name)),
  );
}

/** The address follows the typing after a pause. At any other time the box shows what the address says. */
function typed(name) {
  function follow(input) {
    clearTimeout(typing.get(name));
    typing.set(name, setTimeout(() => {
      const value = input.value.trim();
      if (value !== state.route[name]) {
        // One step back undoes a whole search, and not a letter of it.
        go({ [name]: value }, { replace: entered.has(name) && state.route[name] !== '' });
        entered.add(name);
        // Until the address has been read again, a drawing would put the old text back.
        addEventListener('hashchange', () => input.value.trim() === value && typing.delete(name), { once: true });
      } else {
        typing.delete(name);
      }
      suggest(name, value);
    }, PAUSE_MS));
  }
  return {
    autocomplete: 'off',
    drawn(input) {
      if (!typing.has(name) && input.value.trim() !== state.route[name]) input.value = state.route[name];
    },
    oninput: ({ target }) => follow(target),
    onfocus: ({ target }) => suggest(name, target.value.trim()),
    onblur: () => entered.delete(name),
    onkeydown({ key, target }) {
      // Browsers differ in whether Esc empties a search box, and in whether they say so.
      if (key !== 'Escape' || name !== 'q') return;
      target.value = '';
      follow(target);
    },
  };
}

async function suggest(name, part) {
  if (!suggestions[name]) return;
  // The filter works without suggestions, and the banner says if the server is away.
  suggestions[name] = await get('/page/names', { of: name, part }).catch(() => suggestions[name]);
  app.draw();
}

function nameFilter(name, label) {
  return [
    h('input.name', { key: name, id: name, list: `${name}-names`, placeholder: label, 'aria-label': label, ...typed(name) }),
    h('datalist', { id: `${name}-names` }, suggestions[name].map((value) => h('option', { key: value, value }))),
  ];
}
