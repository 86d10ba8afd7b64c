// Says when a schedule fires. The server reads the expression and finds the instants: this only puts them in words.

import { h } from './dom.js';
import { ago, plural } from './format.js';

export const OWN_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;
const DAYS = ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday'];
const MONTHS = ['', 'January', 'February', 'March', 'April', 'May', 'June', 'July', 'August', 'September', 'October', 'November', 'December'];
const SHORTHANDS = { hourly: '0 * * * *', daily: '0 0 * * *', midnight: '0 0 * * *', weekly: '0 0 * * 0', monthly: '0 0 1 * *', yearly: '0 0 1 1 *', annually: '0 0 1 1 *' };
const UNITS = [['day', 86_400], ['hour', 3600], ['minute', 60], ['second', 1]];
const MOST_TIMES_NAMED = 6;

const lists = new Intl.ListFormat('en-GB');
const ordinals = new Intl.PluralRules('en', { type: 'ordinal' });
const padded = (value) => String(value).padStart(2, '0');
const ordinal = (day) => day + { one: 'st', two: 'nd', few: 'rd', other: 'th' }[ordinals.select(day)];

/** An instant in the user's zone and language. */
export function localTime(time) {
  const date = new Date(time);
  const year = date.getFullYear() === new Date().getFullYear() ? undefined : 'numeric';
  const second = date.getSeconds() ? '2-digit' : undefined;
  return date.toLocaleString([], { weekday: 'short', day: 'numeric', month: 'short', year, hour: 'numeric', minute: '2-digit', second });
}

export function instant(time) {
  return h('span.instant', null, h('time', { datetime: time, title: time }, localTime(time)), ' ', h('span.aside', null, ago(time)));
}

export function timingInWords({ cron, every_seconds: seconds, zone }) {
  if (cron) return cronInWords(cron) + (zone === OWN_ZONE ? '' : ` (${zone} time)`);
  const [unit, size] = UNITS.find(([, each]) => seconds % each === 0);
  return `Every ${seconds === size ? unit : plural(seconds / size, unit)}`;
}

export function cronInWords(expression) {
  const text = expression.trim().toLowerCase();
  const [minute, hour, day, month, weekday] = (SHORTHANDS[text.slice(1)] ?? text).split(/\s+/);
  const [minutes, hours, months] = [valuesOf(minute, 0, 59), valuesOf(hour, 0, 23), valuesOf(month, 1, 12, MONTHS)];
  const named = minutes.length * hours.length <= MOST_TIMES_NAMED;
  const days = daysInWords(day, weekday) ?? (named && 'every day');
  const times = named
    ? `At ${lists.format(hours.flatMap((each) => minutes.map((past) => `${padded(each)}:${padded(past)}`)))}`
    : timesInWords(minutes, hours);
  return [times, days, months.length < 12 && `in ${ranges(months, (each) => MONTHS[each])}`].filter(Boolean).join(' ');
}

function valuesOf(field, least, most, names = []) {
  const valueOf = (word) => (/^\d/.test(word) ? Number(word) : names.findIndex((name) => name.toLowerCase().startsWith(word)));
  const values = field.split(',').flatMap((part) => {
    const [range, step] = part.split('/');
    const [from, to = step ? most : from] = range === '*' ? [least, most] : range.split('-').map(valueOf);
    // A week that ends on Sunday ends on its seventh day.
    const end = to < from ? most : to;
    return Array.from({ length: Math.floor((end - from) / (step ?? 1)) + 1 }, (_, index) => from + index * (step ?? 1));
  });
  return [...new Set(values)].sort((one, other) => one - other);
}

/** The distance between the values, if they start at 0 and keep it round the whole cycle. */
function stepOf(values, cycle) {
  const step = cycle / values.length;
  return values.every((value, index) => value === index * step) ? step : null;
}

function timesInWords(minutes, hours) {
  const [minuteStep, hourStep] = [stepOf(minutes, 60), stepOf(hours, 24)];
  const past = `at ${ranges(minutes, (each) => `:${padded(each)}`)}`;
  const spans = lists.format(runsOf(hours).map((run) => `from ${padded(run[0])}:${padded(minutes[0])} to ${padded(run.at(-1))}:${padded(minutes.at(-1))}`));
  if (minuteStep && minuteStep < 60) return `Every ${minuteStep === 1 ? 'minute' : `${minuteStep} minutes`}${hourStep === 1 ? '' : ` ${spans}`}`;
  if (hourStep) return `Every ${hourStep === 1 ? 'hour' : `${hourStep} hours`} ${past}`;
  if (minutes.length === 1 && runsOf(hours).every((run) => run.length > 1)) return `Every hour ${spans}`;
  return `In the hours ${ranges(hours, padded)} ${past}`;
}

/** Null for every day. */
function daysInWords(day, weekday) {
  const dates = valuesOf(day, 1, 31);
  const weekdays = [...new Set(valuesOf(weekday, 0, 7, DAYS).map((each) => each || 7))].sort();
  const parts = [dates.length < 31 && `the ${ranges(dates, ordinal)} of the month`, weekdays.length < 7 && ranges(weekdays, (each) => DAYS[each % 7])].filter(Boolean);
  // Cron takes a day that matches either field, unless one of them starts with a star.
  if (day.startsWith('*') || weekday.startsWith('*')) return parts.length ? `on ${parts.join(', but only on ')}` : null;
  return parts.length === 2 ? `on ${parts.join(', and also on ')}` : null;
}

function runsOf(values) {
  return [...Map.groupBy(values, (value, index) => value - index).values()];
}

function ranges(values, name) {
  return lists.format(runsOf(values).flatMap((run) => (run.length > 2 ? `${name(run[0])} to ${name(run.at(-1))}` : run.map(name))));
}
