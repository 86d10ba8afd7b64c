import { get } from './api.js';
import { h } from './dom.js';
import { number, sum } from './format.js';
import { NEEDS_A_PERSON } from './header.js';
import { icon } from './icons.js';
import { loadMergeQueue, mergeQueue } from './merge-queue.js';
import { moveButtons } from './moves.js';
import { empty, labelChip, pageParameters, pager, when } from './parts.js';
import { review } from './review.js';
import { filtered, filters, link, state } from './state.js';

const HEADINGS = { blocked: 'Waiting for an answer', review: 'Waiting for a verdict', failed: 'Failed' };

const screen = () => (state.route.review ? review : requests);

export const inbox = {
  get filters() {
    return !state.route.review;
  },
  screen: () => state.route.review,
  load: () => screen().load(),
  draw: (data) => screen().draw(data),
};

const requests = {
  async load() {
    const [columns, queue] = await Promise.all([get('/page/columns', { ...filters(), status: NEEDS_A_PERSON, page: pageParameters() }), loadMergeQueue()]);
    return { ...columns, queue };
  },

  draw(data) {
    if (sum(NEEDS_A_PERSON.map((status) => data.counts[status])) + data.queue.count === 0) {
      const title = filtered() ? 'Nothing that matches needs you' : 'Nothing needs you';
      return empty('done', title, 'Tasks that are blocked, await review or have failed show up here.');
    }
    return h('div.sheet', { 'data-steady': true }, NEEDS_A_PERSON.filter((status) => data.counts[status]).map((status) => group(status, data)), mergeQueue(data.queue));
  },
};

function group(status, data) {
  return h(
    'section.group',
    { key: status, 'data-tone': status },
    h('h2', null, icon(status), HEADINGS[status], h('span.count', null, number(data.counts[status]))),
    h('ul.box', null, data.columns[status].cards.map(request)),
    pager(status, data),
  );
}

function request(task) {
  const said = task.status === 'review' ? task.result : task.last_error;
  return h(
    'li.request',
    { key: task.id },
    h(
      'a',
      { href: link({ task: task.id }), 'data-id': task.id },
      h('div.title', null, task.title),
      said && h('p.prose', null, said),
      h('div.meta', null, h('span.id', null, `#${task.id}`), h('span', null, task.lane), when(task.updated_at), task.labels.map(labelChip)),
    ),
    h('div.actions', null, moveButtons(task)),
  );
}
