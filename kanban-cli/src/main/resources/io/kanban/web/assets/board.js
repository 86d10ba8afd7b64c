import { get } from './api.js';
import { bulkBar } from './bulk.js';
import { card } from './card.js';
import { h } from './dom.js';
import { createTask } from './editor.js';
import { STATUSES, number, sum } from './format.js';
import { icon } from './icons.js';
import { empty, iconButton, pageParameters, pager } from './parts.js';
import { selectable } from './selection.js';
import { NO_FILTERS, app, filtered, filters, link, state } from './state.js';
import { recall, remember } from './storage.js';

// Ten statuses side by side would not fit a laptop, so the rarer ones share a stack.
const STACKS = [['triage'], ['todo'], ['ready'], ['running', 'review'], ['blocked', 'failed'], ['done', 'skipped', 'cancelled']];
const folded = new Set((recall('folded') ?? 'skipped cancelled').split(' '));
let started = {};

/** A search shows its matches wherever they are. */
function isOpen(status) {
  return !folded.has(status) || Boolean(state.route.q);
}

export const board = {
  async load() {
    const asked = filters();
    const columns = await get('/page/columns', { ...asked, status: STACKS.flat().filter(isOpen), page: pageParameters() });
    return { ...columns, scope: JSON.stringify(asked) };
  },

  draw(data) {
    if (sum(Object.values(data.counts)) === 0) return filtered() ? noMatch() : welcome();
    return [
      h('nav.jumps', { 'aria-label': 'Columns' }, STACKS.flat().map((status) => jump(status, data.counts[status]))),
      h('div.stacks', { drawn: (stacks) => startAtFirstCard(stacks, data.scope) }, STACKS.map((stack) => h('div.stack', { 'data-steady': true }, stack.map((status) => column(status, data))))),
      bulkBar(data),
    ];
  },
};

/** A phone shows one stack at a time. When the board opens or the filters change, that should not be an empty one. */
function startAtFirstCard(stacks, scope) {
  if (started.stacks === stacks && started.scope === scope) return;
  started = { stacks, scope };
  const cards = [...stacks.querySelectorAll('.card')];
  const inSight = cards.map((each) => each.getBoundingClientRect()).some(({ left, right }) => left >= 0 && right <= innerWidth);
  if (!inSight) cards[0]?.closest('.column').scrollIntoView({ inline: 'center', block: 'nearest' });
}

function column(status, data) {
  const cards = isOpen(status) ? data.columns[status]?.cards : null;
  const { name, empty: nothing } = STATUSES[status];
  const adds = status === 'triage' || status === 'ready';
  return h(
    'section.column',
    { key: status, 'data-status': status, 'data-tone': status, 'aria-label': name, class: cards ? 'open' : 'folded' },
    h(
      'header',
      null,
      h(
        'button.fold',
        { 'aria-expanded': Boolean(cards), title: cards ? 'Fold' : 'Unfold', onclick: () => toggle(status) },
        icon(status),
        h('h2', null, name),
        h('span.count', null, number(data.counts[status])),
      ),
      adds && iconButton('plus', `New task in ${name}`, () => createTask({ triage: status === 'triage' })),
    ),
    cards && h('div.cards', null, cards.length ? cards.map((task) => selectable(card(task), task)) : h('p.nothing', null, filtered() ? 'No match in this column.' : nothing)),
    cards && pager(status, data),
  );
}

function toggle(status) {
  if (!folded.delete(status)) folded.add(status);
  remember('folded', [...folded].join(' '));
  app.draw();
  app.refresh();
}

function jump(status, count) {
  const show = () => document.querySelector(`.column[data-status="${status}"]`).scrollIntoView({ inline: 'center', block: 'nearest' });
  return count > 0 && h('button.pill', { key: status, 'data-tone': status, onclick: show }, STATUSES[status].name, h('b', null, number(count)));
}

function noMatch() {
  return empty('search', 'No task matches', 'Archived tasks are left out.', h('a.button', { href: link(NO_FILTERS) }, 'Clear the filters'));
}

function welcome() {
  return empty(
    'board',
    'This board is empty',
    'Add a card for a person or a worker, or give it a command and the dispatcher will run it.',
    h('button.primary', { onclick: () => createTask() }, icon('plus'), 'Create a task'),
    h('p.aside', null, 'Or drop a file of tasks on this page. Or use a terminal, and watch it move here:'),
    h('pre.code', null, 'kanban create "Say hello" -- echo hello\nkanban dispatch --until-idle'),
  );
}
