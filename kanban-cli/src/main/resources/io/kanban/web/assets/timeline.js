// A batch's rows, each with a bar for every time that it ran.

import { countBar, countsText, present, total } from './counts.js';
import { h } from './dom.js';
import { OUTCOME_TONES } from './facts.js';
import { openFold } from './folds.js';
import { STATUSES, duration, number, sum } from './format.js';
import { icon } from './icons.js';
import { iconButton, taskLink } from './parts.js';
import { canRerun, rerunFrom } from './rerun.js';
import { state } from './state.js';

const STEPS = [0.01, 0.05, 0.1, 0.25, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600, 43200, 86400, 604800].map((seconds) => seconds * 1000);
const SHORTEST_CUT_MS = 10_000;
const MOST_CUTS = 3;
const CUT_WIDTH = 0.05;

export function timeline(rows) {
  const now = Date.now() + state.skew;
  const timesOf = (span) => [Date.parse(span.started_at), span.ended_at ? Date.parse(span.ended_at) : Math.max(now, Date.parse(span.started_at))];
  const { at, ticks, cuts } = axis(rows.flatMap((row) => row.spans.map(timesOf)));
  const bar = (row, span) => {
    const [start, end] = timesOf(span);
    const tone = !span.ended_at ? 'running' : row.task ? (OUTCOME_TONES[span.outcome] ?? 'failed') : foldTone(row.counts);
    const what = (span.outcome ?? (span.ended_at ? 'ran' : 'running')).replaceAll('_', ' ');
    const title = `${new Date(start).toLocaleString()}: ${what}, ${duration((end - start) / 1000, true)}`;
    return h('i.span', { 'data-tone': tone, title, style: `left: ${at(start)}%; width: ${at(end) - at(start)}%` });
  };
  const line = (row) => h(
    'li',
    { key: row.name, 'data-row': row.name, class: row.critical && 'critical' },
    h('div.label', { style: `padding-left: ${Math.min(row.depth, 5) * 14}px` }, row.task ? taskLink(row.task) : foldButton(row)),
    h(
      'div.track',
      row.spans.length ? { role: 'img', 'aria-label': `${row.task ? STATUSES[row.task.status].name : countsText(row.counts)}${row.critical ? ', on the critical path' : ''}` } : null,
      row.spans.length ? row.spans.map((span) => bar(row, span)) : h('span.aside', null, row.task ? STATUSES[row.task.status].name : countsText(row.counts)),
    ),
    h('span.aside.took', null, row.spans.length > 0 && duration(row.seconds, true)),
    row.task && canRerun(row.task) && iconButton('again', `Rerun from #${row.task.id}`, () => rerunFrom(row.task.id), { class: 'rerun' }),
  );
  return h(
    'div.timeline',
    null,
    h(
      'div.axis',
      { 'aria-hidden': true },
      cuts.map(({ left, idle }) => h('i.cut', { style: `left: ${left}%; width: ${100 * CUT_WIDTH}%`, title: `Nothing here ran for ${duration(idle / 1000, true)}` })),
      ticks.map(({ left, text }) => h('span', { style: `left: ${left}%` }, text)),
    ),
    h('ol', { 'data-steady': true }, rows.map(line)),
  );
}

function foldTone(counts) {
  return counts.failed ? 'failed' : counts.done === total(counts) ? 'done' : 'todo';
}

function foldButton(fold) {
  return h(
    'button.task-link',
    { 'data-fold': fold.name, 'data-tone': present(fold.counts)[0], title: countsText(fold.counts), onclick: () => openFold(fold) },
    icon(present(fold.counts)[0]),
    h('span.id', null, `×${number(total(fold.counts))}`),
    h('span.name', null, fold.title),
    countBar(fold.counts),
  );
}

/** Places times from 0 to 100. A long idle time, as before the next morning's retry, is cut short. */
function axis(spans) {
  const parts = busyParts(spans);
  const length = Math.max(1, sum(parts.map(({ start, end }) => end - start)));
  const perMilli = (100 * (1 - CUT_WIDTH * (parts.length - 1))) / length;
  let left = 0;
  for (const part of parts) {
    part.left = left;
    left += (part.end - part.start) * perMilli + 100 * CUT_WIDTH;
  }
  const at = (time) => {
    const part = parts.findLast(({ start }) => start <= time);
    return part.left + (time - part.start) * perMilli;
  };
  const step = STEPS.find((each) => length / each <= 6) ?? length / 4;
  const cuts = parts.slice(1).map((part, index) => ({ left: part.left - 100 * CUT_WIDTH, idle: part.start - parts[index].end }));
  const ticks = parts.flatMap((part, index) => {
    const count = index ? 0 : Math.max(1, Math.round((part.end - part.start) / step));
    const regular = Array.from({ length: count }, (_, n) => ({ left: n * step * perMilli, text: n * step % 1000 ? `${n * step / 1000}s` : duration(n * step / 1000, true) }));
    return index ? [{ left: part.left, text: `${duration(cuts[index - 1].idle / 1000)} later` }] : regular;
  });
  // Labels that would run into each other, or off the edge, are left out.
  return { at, cuts, ticks: ticks.filter((tick, index) => tick.left < 92 && (ticks[index + 1]?.left ?? 200) - tick.left > 12) };
}

function busyParts(spans) {
  const busy = [];
  for (const [start, end] of spans.toSorted(([a], [b]) => a - b)) {
    const last = busy.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else busy.push({ start, end, idleBefore: last ? start - last.end : 0 });
  }
  const least = Math.max(SHORTEST_CUT_MS, sum(busy.map(({ start, end }) => end - start)));
  const cutBefore = busy.filter((part) => part.idleBefore > least).sort((a, b) => b.idleBefore - a.idleBefore).slice(0, MOST_CUTS);
  const parts = [];
  for (const part of busy) {
    if (!parts.length || cutBefore.includes(part)) parts.push(part);
    else parts.at(-1).end = part.end;
  }
  return parts;
}
