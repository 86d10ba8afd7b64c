// What happened to a task, with what was said each time.

import { h } from './dom.js';
import { section } from './facts.js';
import { STATUSES, bytes, number, plural } from './format.js';
import { when } from './parts.js';
import { link } from './state.js';

const parent = (id) => h('a', { href: link({ task: id }) }, `#${id}`);
const now = ({ status }) => `now in ${STATUSES[status].name}`;

/** What follows the kind of an event and its actor, on the same line. */
const PARTICULARS = {
  created: ({ status }) => status && `in ${STATUSES[status].name}`,
  edited: ({ fields }) => fields?.replaceAll(',', ', ').replaceAll('_', ' '),
  linked: (data) => [data.any ? 'after any outcome of ' : 'after ', parent(data.parent)],
  unlinked: (data) => ['no longer after ', parent(data.parent)],
  attached: ({ name, size }) => `${name}, ${bytes(size)}`,
  claimed: ({ worker }) => worker && `for ${worker}`,
  spawned: ({ subtasks }) => plural(subtasks, 'subtask'),
  step: ({ name }) => name,
  signalled: ({ name }) => name,
  landed: ({ into, commit }) => `${commit.slice(0, 10)} on ${into}`,
  'schedule-fired': ({ schedule }) => schedule,
  completed: (data) => data.status !== 'done' && now(data),
  failed: (data) => data.status !== 'failed' && now(data),
};

export function history({ task, events, earlier_events: earlier }) {
  const comments = new Map(task.comments.map(({ id, text }) => [id, text]));
  const row = ({ id, kind, actor, at, data }, index) => {
    // An answer is stored as a comment, in the same transaction as the unblocking.
    const next = events[index + 1];
    const answers = kind === 'commented' && next?.kind === 'unblocked' && next.at === at;
    const particulars = data && PARTICULARS[kind]?.(data);
    const said = data?.reason ?? data?.error ?? data?.note ?? comments.get(data?.comment_id);
    return h(
      'li',
      { key: id },
      h('span.what', null, h('strong', null, answers ? 'answered' : kind.replace(/[_-]/g, ' ')), ` by ${actor}`, data?.forced && ' (forced)', particulars && [': ', particulars]),
      when(at),
      said && h('p.prose', null, said),
    );
  };
  return section('History', [
    h('ol.history', null, events.map(row).reverse()),
    earlier > 0 && h('p.aside', null, `And ${number(earlier)} earlier.`),
  ]);
}
