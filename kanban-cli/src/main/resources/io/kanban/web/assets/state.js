import { query } from './api.js';

export const VIEWS = ['board', 'inbox', 'graph', 'health'];
const IN_ADDRESS = ['lane', 'batch', 'label', 'q', 'task', 'around', 'range'];

export const state = {
  /** The view, the filters and the open task. They live in the address, so that links and Back work. */
  route: readRoute(),
  overview: null,
  /** What the current view loaded, or why it could not. */
  data: null,
  problem: null,
  detail: null,
  /** The page that each column is on, by status. */
  pages: {},
  connection: 'connecting',
  /** The server's clock minus ours. */
  skew: 0,
};

/** app.js fills these in, so that other modules need not import it. */
export const app = { draw() {}, async refresh() {} };

export function readRoute() {
  const [, view, search] = /^(?:#\/?([^?]*)\??(.*))?$/.exec(location.hash) ?? [];
  const given = new URLSearchParams(search);
  const values = IN_ADDRESS.map((name) => [name, given.get(name) ?? '']);
  return { view: VIEWS.includes(view) ? view : 'board', ...Object.fromEntries(values) };
}

export function link(changes) {
  const { view, ...rest } = { ...state.route, ...changes };
  return `#/${view}${query(rest)}`;
}

export function go(changes, { replace = false } = {}) {
  if (replace) location.replace(link(changes));
  else location.hash = link(changes);
}

export function filters() {
  const { lane, batch, label, q } = state.route;
  return { lane, batch, label, q };
}

export const NO_FILTERS = { lane: '', batch: '', label: '', q: '' };

export function filtered() {
  return Object.values(filters()).some(Boolean);
}
