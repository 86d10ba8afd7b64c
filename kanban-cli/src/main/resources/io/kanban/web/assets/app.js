import { get } from './api.js';
import { batches } from './batches.js';
import { board } from './board.js';
import { h, render } from './dom.js';
import { watchDrags } from './drag.js';
import { filterBar } from './filters.js';
import { sentence } from './format.js';
import { graph } from './graph.js';
import { banner, header, needingAPerson } from './header.js';
import { health } from './health.js';
import { watchDrops } from './importing.js';
import { inbox } from './inbox.js';
import { watchKeys } from './keys.js';
import { follow } from './live.js';
import { loadDetail, panel } from './panel.js';
import { empty } from './parts.js';
import { checkSelection } from './selection.js';
import { app, readRoute, state } from './state.js';
import { drawSteadily, watchPointer } from './steady.js';
import { triggers } from './triggers.js';

/** A view has `load()` and `draw(data)`. It may have `filters: false`, and `screen()`, which names what it loads. */
const views = { board, inbox, batches, graph, triggers, health };
const GESTURES = ['click', 'keydown', 'change', 'submit', 'hashchange'];
// Time alone readies tasks and ages dispatchers, and no event says so.
const TICK_MS = 5000;
const HIDDEN_TICK_MS = 30_000;

let stopFollowing = null;
let timer = null;
let dueAt = Infinity;
let restUntil = 0;
let loading = null;
let stale = false;
let loadedRoute = null;
let askedFor = false;

app.draw = () => draw(GESTURES.includes(window.event?.type));

/** `asked` tells what the user brought about from a live update. */
function draw(asked) {
  const { route, overview, data, problem } = state;
  checkSelection();
  const waiting = needingAPerson();
  document.title = `${waiting ? `(${waiting}) ` : ''}${overview ? `${overview.name} · ` : ''}kanban`;
  const content = problem
    ? empty('alert', 'This view could not be loaded', sentence(problem.message), problem.hint)
    : overview && data && views[route.view].draw(data);
  const page = [
    header(),
    banner(),
    route.view !== 'health' && views[route.view].filters !== false && filterBar(),
    h('main', { key: route.view, class: `view-${route.view}`, tabindex: -1, 'aria-busy': loadedRoute !== route }, content),
    route.task && panel(),
  ];
  drawSteadily(() => render(document.getElementById('app'), page), asked);
}

app.refresh = () => {
  askedFor = true;
  return reload();
};

/** Loads until what is shown is no older than this call. Calls made during a load share the next one. */
function reload() {
  stale = true;
  loading ??= (async () => {
    const started = performance.now();
    stale = false;
    await load();
    // Resting twice as long as the load took keeps a busy board from spending its time on this page.
    restUntil = performance.now() + Math.max(250, 2 * (performance.now() - started));
  })().finally(() => {
    loading = null;
    refreshIn(document.hidden ? HIDDEN_TICK_MS : TICK_MS);
    return stale && reload();
  });
  return loading;
}

async function load() {
  const route = state.route;
  const asked = askedFor;
  askedFor = false;
  const [overview, data, detail] = await Promise.allSettled([
    get('/page/overview'),
    document.hidden ? state.data : views[route.view].load(),
    route.task && !document.hidden ? loadDetail(route.task) : state.detail,
  ]);
  if (overview.value) {
    state.overview = overview.value;
    state.skew = Date.parse(overview.value.now) - Date.now();
    if (!stopFollowing && !document.hidden) listenFrom(overview.value.event_id);
  }
  const failure = overview.reason ?? data.reason;
  const passing = [failure, detail.reason].find((each) => each?.status >= 500);
  state.trouble = (route === loadedRoute && !state.problem && !state.detail?.problem && passing) || null;
  if (failure?.status === 0) state.connection = 'offline';
  else if (failure?.status === 401) state.connection = 'locked';
  // What is on the screen stays through a failure that may pass. A reviewer would otherwise lose the version being read.
  else if (state.trouble) state.connection = 'failing';
  else if (route === state.route) {
    if (stopFollowing && state.connection !== 'connecting') state.connection = 'live';
    loadedRoute = route;
    state.problem = failure ?? null;
    state.data = data.value ?? null;
    state.detail = detail.reason ? { problem: detail.reason } : detail.value;
  }
  draw(asked);
}

function refreshIn(delay) {
  if (performance.now() + delay >= dueAt) return;
  clearTimeout(timer);
  dueAt = performance.now() + delay;
  timer = setTimeout(() => {
    dueAt = Infinity;
    if (loading) loading.then(changed);
    else reload();
  }, delay);
}

function changed() {
  refreshIn(Math.max(20, restUntil - performance.now()));
}

function listenFrom(eventId) {
  stopFollowing = follow(eventId, {
    onChange: changed,
    onConnection(connection) {
      state.connection = connection;
      app.draw();
    },
  });
}

addEventListener('hashchange', () => {
  const before = state.route;
  const screen = () => `${state.route.view} ${views[state.route.view].screen?.()}`;
  const screenBefore = screen();
  state.route = readRoute();
  if (screen() !== screenBefore) Object.assign(state, { data: null, problem: null });
  if (before.task !== state.route.task) state.detail = null;
  app.draw();
  if (before.task && !state.route.task) document.querySelector(`main [data-id="${CSS.escape(before.task)}"]`)?.focus();
  app.refresh();
});

// A browser allows six connections to a host, so a hidden tab gives up its stream.
document.addEventListener('visibilitychange', () => {
  stopFollowing?.();
  stopFollowing = null;
  if (!document.hidden) app.refresh();
});

// Keeps the clocks of running tasks moving between loads.
setInterval(() => !document.hidden && state.overview?.stats.counts.running && app.draw(), 1000);

watchPointer(app.draw);
watchKeys();
watchDrags();
watchDrops();
app.draw();
app.refresh();
