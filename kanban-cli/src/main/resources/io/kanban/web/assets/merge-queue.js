// The merge queue, and what became of one task's merge.

import { get, send, taskPath } from './api.js';
import { listTurner, pageOf } from './boxes.js';
import { h } from './dom.js';
import { number, sentence } from './format.js';
import { confirm } from './forms.js';
import { icon } from './icons.js';
import { when } from './parts.js';
import { app, link, state } from './state.js';
import { plainMessage } from './words.js';

const STATES = {
  queued: ['ready', 'Queued'],
  merging: ['running', 'Merging'],
  blocked: ['blocked', 'Blocked'],
  merged: ['done', 'Merged'],
  sent_back: ['failed', 'Sent back'],
  withdrawn: ['cancelled', 'Withdrawn'],
};

export function reviewLink(id) {
  return link({ view: 'inbox', review: id, task: '', since: '', uncommitted: '' });
}

export function shortCommit(commit) {
  return h('code', { title: commit }, commit.slice(0, 8));
}

export function isUnderWay(merge) {
  return ['queued', 'merging', 'blocked'].includes(merge?.state);
}

export function loadMergeQueue() {
  return get('/page/merges', { page: pageOf('merges') });
}

function statePill(merge) {
  const [tone, name] = STATES[merge.state];
  return h('span.pill', { 'data-tone': tone }, icon(tone), name);
}

export function mergeQueue(queue) {
  const { count, rows: merges, tasks } = queue;
  const row = (merge) => h(
    'li',
    { key: merge.task_id },
    h('a.task-link', { href: reviewLink(merge.task_id) }, h('span.id', null, `#${merge.task_id}`), h('span.name', null, tasks.find(({ id }) => id === merge.task_id)?.title)),
    h('span.aside', null, merge.squash ? 'squash into ' : 'into ', h('code', null, merge.target)),
    statePill(merge),
  );
  return count > 0 && h(
    'section.group.merge-queue',
    { key: 'merge queue', 'data-tone': 'ready' },
    h('h2', null, icon('graph'), 'Merge queue', h('span.count', null, number(count))),
    h(
      'ol.box.rows',
      null,
      merges.map(row),
      state.overview.stats.dispatchers.length === 0 && h('li.problem', null, 'No dispatcher is running, so nothing is merged.'),
    ),
    listTurner('merges', queue),
  );
}

export function mergeState(task, why) {
  const { merge } = task;
  const error = merge.state === 'sent_back' && task.runs.findLast((run) => run.outcome === 'sent_back')?.error;
  const unblock = () => confirm({
    title: `Try the merge of #${task.id} again`,
    subject: task.title,
    says: `The approved commit is merged into ${merge.target} when its turn comes.`,
    verb: 'Try again',
    run: () => send('POST', taskPath(task.id, 'unblock'), { if_version: task.version }),
  }).then(app.refresh);
  return h(
    'section.notice.merge-state',
    { 'data-tone': STATES[merge.state][0], 'aria-label': 'Merge' },
    h(
      'p',
      null,
      statePill(merge),
      ' Commit ', shortCommit(merge.commit), ' was approved for ', h('code', null, merge.target), ' ', when(merge.approved_at),
      merge.landed && [', and landed as ', shortCommit(merge.landed)],
      '. ',
      merge.state === 'merging' && h('a', { href: link({ task: task.id }) }, 'Follow its log'),
    ),
    merge.state === 'queued' && h('p.prose', null, sentence(plainMessage(why.message))),
    merge.state === 'blocked' && task.last_error && h('p.prose', null, sentence(task.last_error)),
    error && h('pre.code', { tabindex: 0 }, error),
    merge.state === 'blocked' && h('div.actions', null, h('button.small', { onclick: unblock }, 'Try again')),
  );
}
