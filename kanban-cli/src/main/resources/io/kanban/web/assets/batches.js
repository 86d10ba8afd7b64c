// The Batches view, and its list of runs.

import { get } from './api.js';
import { drawBatch, loadBatch } from './batch.js';
import { crumbs, durationOf, pageButtons, pageStarts, screenLink, secondsOf, startOf, verdictPill } from './batchparts.js';
import { countBar, countsText } from './counts.js';
import { h } from './dom.js';
import { SIDE_BY_SIDE, drawSideBySide, loadTimelines } from './nights.js';
import { empty } from './parts.js';
import { state } from './state.js';

const PAGE = 20;

export const batches = {
  filters: false,

  screen() {
    const { name, pipeline, compare, page } = state.route;
    return JSON.stringify([name, pipeline, compare, page]);
  },

  async load() {
    const { name, pipeline, compare } = state.route;
    if (name) return loadBatch(name);
    const size = pipeline && compare ? SIDE_BY_SIDE : PAGE;
    const found = await get('/api/v1/batches', { pipeline, start_after: pageStarts().at(-1), limit: size + 1 });
    const runs = found.slice(0, size);
    const next = found.length > size ? runs.at(-1).first_task_id : null;
    return { runs, next, timelines: pipeline && compare ? await loadTimelines(runs) : null };
  },

  draw(data) {
    const { name, pipeline } = state.route;
    if (name) return drawBatch(data);
    if (!data.runs.length && !pageStarts().length) return nothing(pipeline);
    return h(
      'div.sheet.wide',
      null,
      pipeline && heading(pipeline),
      h('section.box', { 'aria-label': 'Runs' }, data.timelines ? drawSideBySide(data.timelines) : list(data.runs), pageButtons(data.next)),
    );
  },
};

function nothing(pipeline) {
  return pipeline
    ? empty('batches', `${pipeline} has no runs`, h('a', { href: screenLink({}) }, 'Show all batches'))
    : empty('batches', 'No batches yet', 'Each run of a pipeline, and each firing of a schedule, is listed here.', h('pre.code', null, 'kanban run pipeline.yaml'));
}

function heading(pipeline) {
  const tab = (text, compare) => h('a', { href: screenLink({ pipeline, compare }), 'aria-current': Boolean(state.route.compare) === Boolean(compare) ? 'page' : null }, text);
  return h(
    'header.heading',
    null,
    h('div', null, crumbs(), h('h2', null, pipeline)),
    h('nav.ranges', { 'aria-label': 'Layout' }, tab('Runs', ''), tab('Side by side', '1')),
  );
}

function list(runs) {
  const longest = Math.max(...runs.map(secondsOf), 0.001);
  const row = (batch) => h(
    'li.batch',
    { key: batch.name, 'data-batch': batch.name },
    h('span.verdict', null, verdictPill(batch)),
    h('a.name', { href: screenLink({ name: batch.name }), title: batch.name }, batch.name),
    h('span.tally', null, countBar(batch.counts), h('span.aside', null, countsText(batch.counts))),
    startOf(batch),
    h('span.took', null, h('span.shares', { 'aria-hidden': true }, h('i', { style: `width: ${(100 * secondsOf(batch)) / longest}%` })), h('span', null, durationOf(batch))),
    !state.route.pipeline && h('a.others', { href: screenLink({ pipeline: batch.pipeline }), 'aria-label': `All runs of ${batch.pipeline}` }, 'All runs'),
  );
  return h('ol.batches', { 'data-steady': true }, runs.map(row));
}
