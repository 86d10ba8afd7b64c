import { modal } from './dialogs.js';
import { h } from './dom.js';
import { taskOf } from './drag.js';
import { createTask, editTask } from './editor.js';
import { chooseMove } from './moves.js';
import { select, selection, toggle } from './selection.js';
import { VIEWS, go, state, viewLink } from './state.js';

const HELP = [
  [['↑', '↓', '←', '→'], 'Go to a card (or k, j, h, l)'],
  [['Enter'], 'Open it'],
  [['m'], 'Move it'],
  [['e'], 'Edit it'],
  [['[', ']'], 'Previous or next file of a diff'],
  [['x'], 'Select it (or Shift and a click)'],
  [['n'], 'New task'],
  [['/'], 'Search'],
  [['1', '…', '6'], 'Switch view'],
  [['Ctrl', 'Enter'], 'Send a form'],
  [['Esc'], 'Close'],
];
const STEPS = { ArrowUp: [0, -1], k: [0, -1], ArrowDown: [0, 1], j: [0, 1], ArrowLeft: [-1, 0], h: [-1, 0], ArrowRight: [1, 0], l: [1, 0] };

export function showKeys() {
  const rows = HELP.map(([keys, meaning]) => [h('dt', null, keys.map((key) => h('kbd', null, key))), h('dd', null, meaning)]);
  modal('Keyboard', 'menu', () => h('dl.keys', null, rows));
}

export function watchKeys() {
  addEventListener('keydown', (event) => {
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || document.querySelector('dialog[open]')) return;
    if (event.target.matches('input, textarea, select')) {
      if (event.key === 'Escape') event.target.blur();
      return;
    }
    const action = actionFor(event);
    if (action) {
      event.preventDefault();
      action();
    }
  });
}

function actionFor({ key, target }) {
  const task = taskOf(target.closest('main [data-id]')) ?? (state.route.task ? state.detail?.task : null);
  const chosen = taskOf(target.closest('.card'));
  if (STEPS[key]) return state.route.view === 'board' && !target.closest('.panel') && (() => step(...STEPS[key]));
  if (VIEWS[key - 1]) return () => (location.hash = viewLink(VIEWS[key - 1]));
  return {
    n: () => createTask(),
    '/': () => document.getElementById('search')?.focus(),
    '?': showKeys,
    m: task && (() => chooseMove(task)),
    e: task && (() => editTask(task.id)),
    x: chosen && (() => toggle(chosen)),
    ' ': chosen && selection.on && (() => toggle(chosen)),
    Escape: state.route.task ? () => go({ task: '' }) : selection.on && (() => select(false)),
  }[key];
}

function step(across, down) {
  const stacks = [...document.querySelectorAll('.stack')].map((stack) => [...stack.querySelectorAll('.card')]).filter((cards) => cards.length);
  const current = document.activeElement;
  const at = stacks.findIndex((cards) => cards.includes(current));
  if (at < 0) return stacks[0]?.[0].focus();
  if (down) return stacks[at][stacks[at].indexOf(current) + down]?.focus();
  const distance = (card) => Math.abs(card.getBoundingClientRect().top - current.getBoundingClientRect().top);
  stacks[at + across]?.reduce((best, card) => (distance(card) < distance(best) ? card : best)).focus();
}
