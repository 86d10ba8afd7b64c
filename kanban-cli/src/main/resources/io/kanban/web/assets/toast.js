import { h, render } from './dom.js';
import { sentence } from './format.js';
import { icon } from './icons.js';
import { iconButton } from './parts.js';

let toasts = [];
let nextKey = 0;

export function announce(title) {
  show({ tone: 'done', title }, 3500);
}

export function warn(title, text) {
  show({ tone: 'blocked', title, text }, 8000);
}

/** Says why something was refused. */
export function complain(title, { message, hint }) {
  show({ tone: 'failed', title, text: sentence(message), hint }, 12_000);
}

function show(toast, lifetime) {
  toast.key = `toast ${nextKey++}`;
  toasts = [...toasts.slice(-2), toast];
  draw();
  setTimeout(() => dismiss(toast), lifetime);
}

function dismiss(toast) {
  toasts = toasts.filter((each) => each !== toast);
  draw();
}

function draw() {
  render(document.getElementById('toasts'), toasts.map(view));
}

function view(toast) {
  const { key, tone, title, text, hint } = toast;
  return h(
    'div.toast',
    { key, 'data-tone': tone },
    icon(tone === 'done' ? 'done' : 'alert'),
    h(
      'div',
      null,
      h('strong', null, title),
      text && h('p', null, text),
      hint && h('p.aside', null, hint),
    ),
    iconButton('close', 'Dismiss', () => dismiss(toast)),
  );
}
