// Dragging by mouse or pen. A finger scrolls instead, and moves a card from its panel.

import { moveTo, usualMove } from './moves.js';
import { selection } from './selection.js';
import { state } from './state.js';

const THRESHOLD = 5;
const EDGE = 60;

/** The loaded task that an element of a card stands for. */
export function taskOf(element) {
  const id = Number(element?.closest('[data-id]')?.dataset.id);
  return Object.values(state.data?.columns ?? {}).flatMap((column) => column.cards).find((card) => card.id === id);
}

export function watchDrags() {
  addEventListener('pointerdown', (down) => {
    const card = down.target.closest('.card');
    if (card && taskOf(card) && !selection.on && down.button === 0 && down.pointerType !== 'touch') track(card, down);
  });
}

function track(card, down) {
  const task = taskOf(card);
  const listeners = new AbortController();
  const on = (type, listener) => addEventListener(type, listener, { signal: listeners.signal, capture: true });
  const columns = [...document.querySelectorAll('.column')];
  let ghost = null;
  let over = null;

  function end() {
    listeners.abort();
    ghost?.remove();
    card.classList.remove('lifted');
    document.body.classList.remove('dragging');
    for (const column of columns) {
      delete column.dataset.offer;
      delete column.dataset.over;
    }
  }

  on('pointermove', (event) => {
    const [dx, dy] = [event.clientX - down.clientX, event.clientY - down.clientY];
    if (!ghost && Math.hypot(dx, dy) < THRESHOLD) return;
    ghost ??= lift(card, task, columns);
    ghost.style.translate = `${dx}px ${dy}px`;
    over = document.elementFromPoint(event.clientX, event.clientY)?.closest('.column');
    columns.forEach((column) => column.toggleAttribute('data-over', column === over));
    if (event.clientX < EDGE || event.clientX > innerWidth - EDGE) {
      document.querySelector('.stacks')?.scrollBy(event.clientX < EDGE ? -20 : 20, 0);
    }
  });
  on('pointerup', () => {
    end();
    if (!ghost) return;
    swallowClick();
    if (over) moveTo(task, over.dataset.status);
  });
  on('pointercancel', end);
  on('keydown', (event) => event.key === 'Escape' && end());
}

function lift(card, task, columns) {
  const { left, top, width } = card.getBoundingClientRect();
  const ghost = document.body.appendChild(card.cloneNode(true));
  ghost.classList.add('ghost');
  ghost.dataset.tone = task.status;
  Object.assign(ghost.style, { left: `${left}px`, top: `${top}px`, width: `${width}px` });
  card.classList.add('lifted');
  document.body.classList.add('dragging');
  for (const column of columns) {
    const offer = usualMove(task, column.dataset.status);
    if (offer) column.dataset.offer = offer;
  }
  return ghost;
}

/** Letting go over the card itself would otherwise open it. */
function swallowClick() {
  const swallow = (event) => event.preventDefault();
  addEventListener('click', swallow, true);
  setTimeout(() => removeEventListener('click', swallow, true));
}
