import { h } from './dom.js';

const HEIGHT = 100;

/**
 * A plot over time. `points` are { at, values, title }; null values are unknown, and are left blank. `ceiling` rounds
 * the top of the scale up, and `label` names a value on it.
 */
export function plot({ name, points, tones, kind, ceiling, label }) {
  const totals = points.map((point) => point.values?.reduce((total, value) => total + value, 0));
  const top = ceiling(Math.max(0, ...totals.filter((total) => total != null)));
  const y = (value) => HEIGHT - (value / top) * HEIGHT;
  const marks = kind === 'bars' ? points.map((point, x) => bar(point, x, tones, y)) : line(totals, tones[0], y);
  const ticks = [0, 1, 2, 3].map((quarter) => clock(points[Math.floor((points.length * quarter) / 4)].at));
  const unknown = totals.findIndex((total) => total != null);
  return h(
    'div.plot',
    null,
    h('div.scale', null, [top, top / 2, 0].map((value) => h('span', null, label(value)))),
    h(
      'svg',
      { viewBox: `0 0 ${points.length} ${HEIGHT}`, preserveAspectRatio: 'none', role: 'img', 'aria-label': name },
      [0, HEIGHT / 2, HEIGHT].map((at) => h('path.rule', { d: `M0 ${at}H${points.length}` })),
      marks,
      points.map((point, x) => h('rect.hover', { x, width: 1, height: HEIGHT }, h('title', null, `${clock(point.at)}: ${point.title}`))),
    ),
    unknown > 0 && h('div.unknown', { style: `width: ${(100 * unknown) / points.length}%` }, unknown > points.length / 4 && 'Not recorded'),
    h('div.times', null, ticks.map((text) => h('span', null, text))),
  );
}

function clock(time) {
  return new Date(time).toLocaleTimeString([], { hour: 'numeric', minute: '2-digit' });
}

function bar({ values }, x, tones, y) {
  let below = 0;
  return values?.map((value, series) => {
    below += value;
    return value > 0 && h('rect.bar', { 'data-tone': tones[series], x: x + 0.14, width: 0.72, y: y(below), height: HEIGHT - y(value) });
  });
}

function line(values, tone, y) {
  const stretches = [[]];
  values.forEach((value, x) => (value == null ? stretches.push([]) : stretches.at(-1).push([x, y(value)])));
  return stretches.filter((stretch) => stretch.length).map((stretch) => {
    const [[firstX, firstY], [lastX, lastY]] = [stretch[0], stretch.at(-1)];
    const d = `M${firstX} ${firstY}${stretch.map(([x, at]) => `L${x + 0.5} ${at}`).join('')}L${lastX + 1} ${lastY}`;
    return h('g', { 'data-tone': tone }, h('path.area', { d: `${d}V${HEIGHT}H${firstX}z` }), h('path.trace', { d }));
  });
}
