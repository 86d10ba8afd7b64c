import { state } from './state.js';

export const STATUSES = {
  triage: { name: 'Triage', empty: 'Ideas wait here until you promote them.' },
  todo: { name: 'To do', empty: 'Nothing waits for a parent or a start time.' },
  ready: { name: 'Ready', empty: 'Nothing is queued.' },
  running: { name: 'Running', empty: 'Nothing is running.' },
  review: { name: 'Review', empty: 'Nothing awaits a verdict.' },
  blocked: { name: 'Blocked', empty: 'Nobody is asking for help.' },
  failed: { name: 'Failed', empty: 'Nothing has failed.' },
  done: { name: 'Done', empty: 'Finished tasks land here.' },
  skipped: { name: 'Skipped', empty: 'Nothing was skipped.' },
  cancelled: { name: 'Cancelled', empty: 'Nothing was cancelled.' },
};

const numbers = new Intl.NumberFormat();

export function number(value) {
  return numbers.format(value);
}

export function plural(count, noun) {
  return `${number(count)} ${noun}${count === 1 ? '' : 's'}`;
}

export function sum(values) {
  return values.reduce((total, value) => total + value, 0);
}

/** A length of time in its largest unit or, if `fine`, its two largest. */
export function duration(seconds, fine = false) {
  if (seconds < 1) return fine && seconds > 0 ? `${Math.round(seconds * 1000)}ms` : '0s';
  const units = [['d', 86400], ['h', 3600], ['m', 60], ['s', 1]];
  const first = units.findIndex(([, size]) => seconds >= size);
  const [name, size] = units[first];
  const [nextName, nextSize] = units[first + 1] ?? [];
  const rest = fine && nextName ? Math.floor((seconds % size) / nextSize) : 0;
  return `${Math.floor(seconds / size)}${name}${rest ? ` ${rest}${nextName}` : ''}`;
}

export function secondsSince(time) {
  return (Date.now() + state.skew - Date.parse(time)) / 1000;
}

export function ago(time) {
  const seconds = secondsSince(time);
  if (Math.abs(seconds) < 5) return 'just now';
  return seconds < 0 ? `in ${duration(-seconds)}` : `${duration(seconds)} ago`;
}

export function bytes(size) {
  if (size < 1024) return `${size} B`;
  return size < 1024 ** 2 ? `${(size / 1024).toFixed(1)} KiB` : `${(size / 1024 ** 2).toFixed(1)} MiB`;
}

export function sentence(text) {
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.?!]$/.test(text) ? '' : '.');
}

/** A command as one would type it into a shell. */
export function shellText(argv) {
  if (argv.length === 3 && argv[0] === 'sh' && argv[1] === '-c') return argv[2];
  return argv.map((word) => (/^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(' ');
}

/** A hue that stays the same for a name. */
export function hue(name) {
  return [...name].reduce((hash, letter) => (hash * 31 + letter.codePointAt(0)) % 3607, 7) % 12 * 30 + 10;
}
