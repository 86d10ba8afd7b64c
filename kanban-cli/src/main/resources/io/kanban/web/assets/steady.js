// Keeps a live update from moving what the user points at, has selected or has in focus. Inside an element with
// `data-steady`, the keyed rows up to that place neither come, go nor change order until the user leaves. Everywhere,
// scrolling makes up for what grew above it, and a button that slid under a resting pointer ignores one click.

import { holdRows } from './dom.js';
import { warn } from './toast.js';

const ROW = 'button, a, li, tr, label, summary';
const SLACK = 4;

let pointer = null;
/** The button that a live update put under the pointer, and where the pointer was. */
let intruder = null;

function pointedAt(selector) {
  return pointer && document.elementFromPoint(pointer.x, pointer.y)?.closest(selector);
}

/** The element in which text is selected, if any is. */
export function selected() {
  const { isCollapsed, anchorNode: node } = getSelection();
  return isCollapsed ? null : node instanceof Element ? node : node?.parentElement;
}

function heldRow() {
  return [pointedAt(ROW), selected()].find((each) => each?.closest('[data-steady]'));
}

/** Runs `draw`. What the user asked for may move anything. */
export function drawSteadily(draw, asked) {
  const focus = document.activeElement;
  const places = asked ? [] : [focus.matches(':focus-visible') && focus, selected(), pointedAt(ROW)].filter(Boolean);
  const tops = places.map((each) => each.getBoundingClientRect().top);
  const button = pointedAt('button');
  const meaning = button?.textContent;
  keepingFocus(() => holdRows(asked ? null : heldRow(), draw));
  places.forEach((each, index) => each.isConnected && scrollBack(each, tops[index]));
  const now = pointedAt('button');
  if (asked) intruder = null;
  else if (button && now && (now !== button || (now.textContent !== meaning && !/\d/.test(meaning)))) intruder = { button: now, ...pointer };
}

function scrollBack(element, top) {
  const moved = element.getBoundingClientRect().top - top;
  if (Math.abs(moved) < 1) return;
  let box = element.parentElement;
  while (box && !/auto|scroll/.test(getComputedStyle(box).overflowY)) box = box.parentElement;
  box?.scrollBy(0, moved);
}

/** The focus follows a task to its new place. If that is out of view, it goes to a neighbour's link, never to a button. */
function keepingFocus(draw) {
  const focus = document.activeElement;
  const area = focus.closest('main, .panel .body');
  const links = () => [...area.querySelectorAll('a[data-id]')];
  const own = area && (focus.closest('a[data-id]') ?? focus.closest('li, tr')?.querySelector('a[data-id]'));
  const before = own ? links() : [];
  draw();
  if (focus.isConnected || !area?.isConnected || document.activeElement !== document.body) return;
  const at = before.indexOf(own);
  const neighbours = [...before.slice(at + 1), ...before.slice(0, at).reverse()].filter((each) => each.isConnected);
  const moved = own && links().find((each) => each.dataset.id === own.dataset.id);
  (moved ?? neighbours[0] ?? area).focus({ preventScroll: !own });
}

export function watchPointer(redraw) {
  const catchUp = () => {
    const held = document.querySelector('[data-held]');
    if (held && !held.contains(heldRow() ?? null)) redraw();
  };
  addEventListener('pointermove', ({ pointerType, clientX: x, clientY: y }) => {
    pointer = pointerType === 'touch' ? null : { x, y };
    if (intruder && Math.hypot(x - intruder.x, y - intruder.y) > SLACK) intruder = null;
    // Crossing the gap between two rows is not leaving the list.
    if (!pointedAt('[data-held]')) catchUp();
  });
  document.documentElement.addEventListener('pointerleave', () => {
    pointer = null;
    catchUp();
  });
  addEventListener('click', ignoreUnmeant, true);
}

function ignoreUnmeant(event) {
  const button = event.target.closest('button');
  if (!button) return;
  const doubled = event.detail > 1 && !button.closest('[data-repeats]');
  const slid = event.detail > 0 && button === intruder?.button;
  if (!doubled && !slid && !button.closest('[data-gone]')) return;
  event.preventDefault();
  event.stopPropagation();
  intruder = null;
  if (!doubled) warn('Nothing was done', 'This changed while you were pointing at it. Look again first.');
}
