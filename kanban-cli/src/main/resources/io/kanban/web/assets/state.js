import { query } from './api.js';

export const VIEWS = ['board', 'inbox', 'batches', 'graph', 'triggers', 'health'];
export const NO_FILTERS = { lane: '', batch: '', label: '', q: '' };
/** These stay in the address from view to view. Any other parameter belongs to the view that set it. */
const SHARED = [...Object.keys(NO_FILTERS), 'task'];

export const state = {
  /** The view, the filters and the open task. They live in the address, so that links and Back work. */
  route: readRoute(),
  overview: null,
  /** What the current view loaded, or why it could not. */
  data: null,
  problem: null,
  detail: null,
  /** Why the latest load failed, while the one before it is still shown. */
  trouble: null,
  connection: 'connecting',
  /** The server's clock minus ours. */
  skew: 0,
};

/** app.js fills these in, so that other modules need not import it. */
export const app = { draw() {}, async refresh() {} };

export function readRoute() {
  const [, view, search] = /^(?:#\/?([^?]*)\??(.*))?$/.exec(location.hash) ?? [];
  const given = Object.fromEntries(new URLSearchParams(search));
  return { ...NO_FILTERS, task: '', around: '', range: '', page: '', ...given, view: VIEWS.includes(view) ? view : 'board' };
}

/** The address with these changes. Other filters start again at the first page. */
export function link(changes) {
  const { route } = state;
  const differs = (name) => name in changes && changes[name] !== route[name];
  const kept = differs('view') ? Object.fromEntries(SHARED.map((name) => [name, route[name]])) : route;
  const page = Object.keys(NO_FILTERS).some(differs) ? '' : kept.page;
  const { view, ...rest } = { ...kept, page, ...changes };
  return `#/${view}${query(rest)}`;
}

/** The address of a view's first screen, with the filters that are set. */
export function viewLink(view) {
  return `#/${view}${query(filters())}`;
}

export function go(changes, { replace = false } = {}) {
  if (replace) location.replace(link(changes));
  else location.hash = link(changes);
}

export function filters() {
  const { lane, batch, label, q } = state.route;
  return { lane, batch, label, q };
}

export function filtered() {
  return Object.values(filters()).some(Boolean);
}
