// A task's work, for its reviewer. What is shown stays as it was first loaded: newer work is announced, and a verdict
// names the version on the screen.

import { download, get, query, request, taskPath } from './api.js';
import { checkOutput, loadCheck } from './check-output.js';
import { Diff } from './diff.js';
import { h } from './dom.js';
import { bytes, sentence } from './format.js';
import { icon } from './icons.js';
import { LineComments } from './line-comments.js';
import { isUnderWay, loadMergeQueue, mergeQueue, mergeState, shortCommit } from './merge-queue.js';
import { statusPill, when } from './parts.js';
import { app, link, state, viewLink } from './state.js';
import { complain } from './toast.js';
import { attemptOf, lastAttempt, verdictButtons } from './verdicts.js';
import { plainMessage } from './words.js';

const MOST_BYTES = 16 * 1024 * 1024;
// No event tells of a change to the files, and each look runs git.
const LOOK_MS = 10_000;

export const review = {
  async load() {
    const id = state.route.review;
    const earlier = state.data?.shown;
    const [task, why, queue] = await Promise.all([get(taskPath(id)), get(taskPath(id, 'why')), loadMergeQueue()]);
    const shown = earlier && !earlier.dismissed ? earlier : await loadWork(task);
    await lookForChanges(shown, task);
    return { task, why, queue, shown, ...(shown.revision && (await loadDiff(shown))) };
  },

  draw(data) {
    const { task, why, queue, shown } = data;
    return [
      h(
        'header.review-head',
        null,
        h('a.button', { href: viewLink('inbox'), 'aria-label': 'Back to Needs you' }, icon('left')),
        h('h2', null, h('a', { href: link({ task: task.id }), 'data-id': task.id, title: task.title }, h('span.id', null, `#${task.id}`), ' ', task.title)),
        statusPill(task.status),
        shown.outdated
          ? h('div.actions.outdated', { role: 'status' }, 'The work has changed since you opened it.', h('button.primary', { onclick: () => showLatest(shown) }, 'Show the new version'))
          : h('div.actions', null, verdictButtons(data)),
      ),
      h(
        'div.sheet.review',
        null,
        task.merge && (task.merge.state !== 'withdrawn' || task.status === 'review') && mergeState(task, why),
        task.status !== 'review' && !isUnderWay(task.merge) && task.merge?.state !== 'merged' && h('p.notice', { 'data-tone': task.status }, sentence(plainMessage(why.message))),
        isUnderWay(task.merge) && queue.count > 1 && mergeQueue(queue),
        h('div.review-facts', null, brief(shown.task, task.comments), checkOutput(shown.check)),
        shown.problem ? h('p.notice', null, shown.problem) : changes(data),
        !shown.outdated && data.diff?.files.length > 0 && h('div.actions.review-foot', null, verdictButtons(data)),
      ),
    ];
  },
};

async function loadWork(task) {
  const shown = { task, comments: new LineComments(task), diffs: new Map(), lookedAt: performance.now(), version: task.version };
  const noDiff = (error) => {
    if (error.status !== 409) throw error;
    shown.problem = sentence(error.message);
  };
  if (!task.branch) shown.problem = 'This task has no git worktree, so there is no diff to show.';
  [shown.revision, shown.check] = await Promise.all([task.branch && get(taskPath(task.id, 'revision')).catch(noDiff), loadCheck(task, lastAttempt(task))]);
  return shown;
}

async function lookForChanges(shown, task) {
  // While the task is being reworked, the version that was judged stays.
  if (shown.outdated || !(task.status === 'review' || task.merge?.state === 'blocked' || shown.task.status === 'running')) return;
  shown.outdated = attemptOf(task) !== attemptOf(shown.task);
  if (shown.outdated || !shown.revision || task.status === 'running') return;
  if (task.version === shown.version && performance.now() < shown.lookedAt + LOOK_MS) return;
  Object.assign(shown, { version: task.version, lookedAt: performance.now() });
  // If git fails now, the verdict will be refused with the reason.
  const now = await get(taskPath(task.id, 'revision')).catch(() => shown.revision);
  shown.outdated ||= now.snapshot !== shown.revision.snapshot;
}

function showLatest(shown) {
  shown.dismissed = true;
  app.refresh();
}

/** A merge lands only commits, so those are shown first if there are any. */
async function loadDiff({ task, revision, diffs, comments }) {
  const withUncommitted = revision.commit === revision.base || Boolean(state.route.uncommitted);
  const commit = withUncommitted ? revision.snapshot : revision.commit;
  const since = Boolean(state.route.since && revision.reviewed);
  const path = taskPath(task.id, 'diff') + query({ commit, since_review: since || null });
  if (!diffs.has(path)) {
    const patch = await startOf(await request('GET', path));
    diffs.set(path, { diff: new Diff(await patch.slice(0, MOST_BYTES).text(), comments), cut: patch.size > MOST_BYTES });
  }
  return { ...diffs.get(path), path, commit, since };
}

async function startOf(response) {
  const reader = response.body.getReader();
  const parts = [];
  for (let size = 0; size <= MOST_BYTES; size += parts.at(-1).length) {
    const { value, done } = await reader.read();
    if (done) break;
    parts.push(value);
  }
  await reader.cancel();
  return new Blob(parts);
}

function brief(task, comments) {
  const part = (title, text, note) => text && h('div', null, h('h4', null, title, ' ', note), h('p.prose', null, withCode(text)));
  const parts = [
    part('Description', task.body),
    part('Result', task.result),
    ...comments.slice(-3).map((comment) => part(comment.author, comment.text, when(comment.created_at))),
  ];
  return parts.some(Boolean) && h(
    'section.box.review-brief',
    null,
    h('header', null, h('h3', null, 'The task'), comments.length > 3 && h('a', { href: link({ task: task.id }) }, `All ${comments.length} comments`)),
    h('div', { tabindex: 0, role: 'group', 'aria-label': 'Description, result and comments' }, parts),
  );
}

/** Sets the lines that a comment quotes in a fixed width. */
function withCode(text) {
  return text.split(/^([> ] +\d+ \|.*)$/m).map((part, index) => (index % 2 ? h('code', null, part) : part));
}

function changes({ task, shown, diff, cut, path, commit, since }) {
  const { revision } = shown;
  const choice = (label, isSince) => h('a', { href: link({ since: isSince ? 1 : '' }), 'aria-current': since === isSince ? 'true' : null }, label);
  const save = () => download(path, `task-${task.id}.diff`).catch((error) => complain('The diff was not downloaded', error));
  return [
    h(
      'div.review-tools',
      null,
      revision.reviewed && h('nav.ranges', { 'aria-label': 'Which changes' }, choice('All changes', false), choice('Since the last review', true)),
      h('strong', null, diff.totals()),
      h('span.aside', null, h('code', null, task.branch), ' at ', shortCommit(revision.commit)),
      h('span.spacer'),
      shown.task.status === 'running' && h('button.small', { onclick: () => showLatest(shown) }, 'Look again'),
      diff.files.length > 0 && h('button.link', { onclick: save }, 'Download'),
    ),
    revision.uncommitted.length > 0 && uncommitted(revision, commit),
    cut && h('p.notice', { 'data-tone': 'blocked' }, `Only the first ${bytes(MOST_BYTES)} of this diff are here. Download it for the rest.`),
    diff.files.length === 0 && h('p.notice', null, since ? 'Nothing has changed since the last review.' : 'The task has changed no file.'),
    diff.draw(),
  ];
}

function uncommitted({ uncommitted: paths, base, commit: last }, commit) {
  const left = commit === last;
  return h(
    'p.notice.uncommitted',
    { 'data-tone': 'blocked' },
    `Not committed: ${paths.join(', ')}. `,
    left ? 'These changes are not shown, and a merge leaves them behind. ' : 'These changes are shown, but cannot be merged. ',
    last !== base && h('a', { href: link({ uncommitted: left ? 1 : '' }) }, left ? 'Show them too' : 'Show only what a merge lands'),
  );
}
