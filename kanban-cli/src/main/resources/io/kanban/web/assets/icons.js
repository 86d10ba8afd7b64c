import { h } from './dom.js';

const RING = 'M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2';
const PATHS = {
  triage: 'M6.5 2.2a6 6 0 0 1 3 0M12.3 3.8a6 6 0 0 1 1.5 2.6M13.8 9.6a6 6 0 0 1-1.5 2.6M9.5 13.8a6 6 0 0 1-3 0M3.7 12.2a6 6 0 0 1-1.5-2.6M2.2 6.4a6 6 0 0 1 1.5-2.6',
  todo: `${RING}M8 5v3.2l2 1.3`,
  ready: RING,
  running: `${RING}M6.8 5.8v4.4L10.3 8z`,
  review: 'M1.5 8S4 3.5 8 3.5 14.5 8 14.5 8 12 12.5 8 12.5 1.5 8 1.5 8M8 6.3a1.7 1.7 0 1 0 0 3.4 1.7 1.7 0 0 0 0-3.4',
  blocked: `${RING}M6.5 6v4M9.5 6v4`,
  failed: `${RING}M6 6l4 4M10 6l-4 4`,
  done: `${RING}M5.5 8.2l1.8 1.8 3.2-3.7`,
  skipped: `${RING}M5.5 8h5`,
  cancelled: `${RING}M3.8 12.2l8.4-8.4`,
  board: 'M3 3v7M8 3v10M13 3v5',
  inbox: 'M8 2.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5M3 13.5c.4-2.4 2.3-3.7 5-3.7s4.6 1.3 5 3.7',
  batches: 'M2 3.5h6M5 8h7M9 12.5h5',
  triggers: 'M9 1.5L3.5 9H8l-1 5.5L12.5 7H8z',
  graph: 'M1.5 6h4v4h-4zM10.5 2h4v4h-4zM10.5 10h4v4h-4zM5.5 8c3 0 2-4 5-4M5.5 8c3 0 2 4 5 4',
  health: 'M1.5 8.5h3l2-5.5 3 10 2-4.5h3',
  search: 'M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9M10.5 10.5l3 3',
  plus: 'M8 3v10M3 8h10',
  minus: 'M3 8h10',
  close: 'M4 4l8 8M12 4l-8 8',
  left: 'M10 4L6 8l4 4',
  right: 'M6 4l4 4-4 4',
  up: 'M8 13V3M4 7l4-4 4 4',
  lower: 'M8 3v10M4 9l4 4 4-4',
  theme: 'M13.5 9.5A5.8 5.8 0 0 1 6.5 2.5a5.8 5.8 0 1 0 7 7',
  keys: 'M1.5 4h13v8h-13zM4.5 6.7h.01M8 6.7h.01M11.5 6.7h.01M5.5 9.5h5',
  again: 'M13 8a5 5 0 1 1-1.5-3.6M12 2v3H9',
  file: 'M4 1.8h5l3.5 3.5v8.9H4zM9 1.8v3.5h3.5',
  alert: 'M8 2l6.5 11.5h-13zM8 6.5v3M8 11.5h.01',
};

export function icon(name) {
  return h('svg.icon', { viewBox: '0 0 16 16', 'aria-hidden': true }, h('path', { d: PATHS[name] }));
}

export function iconPath(name) {
  return PATHS[name];
}
