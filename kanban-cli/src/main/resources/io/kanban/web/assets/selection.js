// Choosing several cards on the board, or all that match the filters.

import { get } from './api.js';
import { STATUSES } from './format.js';
import { app, filters, state } from './state.js';
import { complain } from './toast.js';

export const selection = {
  on: false,
  /** The chosen cards by id, as they were last shown. */
  tasks: new Map(),
  /** Whether every match is chosen, loaded or not. */
  all: false,
};
let lastChosen = null;
let scope = null;

function loaded() {
  return Object.values(state.data?.columns ?? {}).flatMap((column) => column.cards);
}

export function select(on) {
  Object.assign(selection, { on, tasks: new Map(), all: false });
  lastChosen = null;
  scope = JSON.stringify(filters());
  app.draw();
}

export function toggle(task, range = []) {
  if (!selection.on) select(true);
  if (selection.all) Object.assign(selection, { all: false, tasks: new Map(loaded().map((each) => [each.id, each])) });
  if (range.length) range.forEach((each) => selection.tasks.set(each.id, each));
  else if (!selection.tasks.delete(task.id)) selection.tasks.set(task.id, task);
  lastChosen = task.id;
  app.draw();
}

/** The cards of the task's column from the one chosen last to it. */
function rangeTo(task) {
  const cards = state.data.columns[task.status]?.cards ?? [];
  const [from, to] = [lastChosen, task.id].map((id) => cards.findIndex((each) => each.id === id)).sort((a, b) => a - b);
  return from < 0 ? [] : cards.slice(from, to + 1);
}

export async function selectAll() {
  const { counts, page_size: size } = state.data;
  if (!state.route.q) {
    selection.all = true;
    return app.draw();
  }
  // The server cannot act on a search's matches, but there are few enough to name one by one.
  const { tasks } = selection;
  const [wanted, status] = [filters(), Object.keys(STATUSES)];
  try {
    for (let page = 0; page * size < Math.max(...Object.values(counts)); page++) {
      const { columns } = await get('/page/columns', { ...wanted, status, page: status.map((each) => `${each}:${page}`) });
      Object.values(columns).flatMap((column) => column.cards).forEach((task) => tasks.set(task.id, task));
    }
  } catch (error) {
    complain('Not every match was selected', error);
  }
  app.draw();
}

/** Drops a selection that was made under other filters or in another view. Call it before each drawing. */
export function checkSelection() {
  const now = JSON.stringify(filters());
  if (scope !== now || state.route.view !== 'board') Object.assign(selection, { tasks: new Map(), all: false });
  selection.on &&= state.route.view === 'board';
  scope = now;
}

/** While cards are being selected, a card is a checkbox. At other times Shift and a click begins a selection. */
export function selectable(card, task) {
  // New work in review has not been read, so that card keeps the version that was chosen.
  if (selection.tasks.has(task.id) && task.status !== 'review') selection.tasks.set(task.id, task);
  const onclick = (event) => {
    if (event.defaultPrevented || (!selection.on && !event.shiftKey)) return;
    event.preventDefault();
    toggle(task, event.shiftKey && selection.on ? rangeTo(task) : []);
  };
  const box = selection.on && { role: 'checkbox', 'aria-checked': selection.all || selection.tasks.has(task.id) };
  return { ...card, props: { ...card.props, ...box, onclick } };
}
