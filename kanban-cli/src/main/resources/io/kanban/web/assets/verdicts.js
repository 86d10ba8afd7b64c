// The verdicts of the review screen. Each applies to the attempt and the commit that were shown, or is refused.

import { get, send, taskPath } from './api.js';
import { h } from './dom.js';
import { plural } from './format.js';
import { formDialog } from './forms.js';
import { shortCommit } from './merge-queue.js';
import { app } from './state.js';
import { announce } from './toast.js';

const CHANGED = 'the work has changed since you opened it, so nothing was done. Go back and look at the new version: what you wrote is kept';

/** The last run that was not a merge. */
export function lastAttempt(task) {
  return task.runs.findLast((run) => run.worker !== 'merge');
}

/** Differs once the task has done more work. */
export function attemptOf(task) {
  const run = lastAttempt(task);
  return JSON.stringify([run?.number, run?.outcome, task.status === 'running' || task.result]);
}

export function verdictButtons(data) {
  const { task, shown, commit } = data;
  const blocked = task.merge?.state === 'blocked';
  const open = task.status === 'review' || blocked;
  // From another host there is no diff, and the commit is the one that the attempt left.
  const mergeable = Boolean(task.branch) && (!shown.revision || (commit === shown.revision.commit && commit !== shown.revision.base));
  const written = shown.comments.written.length;
  const button = (name, label, open, primary) => h('button', { key: name, 'data-verdict': name, class: primary && 'primary', onclick: () => open(data) }, label);
  return [
    (open || task.merge?.state === 'queued') && button('changes', ['Request changes', written > 0 && h('span.count', null, written)], requestChanges),
    open && button('approve', 'Approve', approve, !mergeable),
    open && mergeable && button('merge', blocked ? 'Approve and merge again' : 'Approve and merge', merge, true),
  ];
}

function requestChanges(data) {
  const { task, shown } = data;
  return ask(data, {
    verb: 'Request changes',
    says: `The task runs again in the same workspace, and reads what you write here.${task.merge?.state === 'queued' ? ' It leaves the merge queue.' : ''}`,
    label: shown.comments.written.length ? 'In general (optional)' : 'What should change?',
    required: !shown.comments.written.length,
    path: 'request-changes',
    body: (text) => ({ reason: text }),
    done: 'goes back to its worker',
  });
}

function approve(data) {
  const { task } = data;
  return ask(data, {
    verb: 'Approve',
    says: `The task is done, and the tasks that wait for it can start.${task.branch ? ` Nothing is merged: its work stays on ${task.branch}.` : ''}`,
    body: (text) => ({ comment: text || null }),
    done: 'is done',
  });
}

function merge(data) {
  const { task, shown, commit } = data;
  const into = task.merge?.target ?? shown.revision?.target ?? '';
  return ask(data, {
    verb: 'Approve and merge',
    says: [
      commit ? ['The commit that you see, ', shortCommit(commit), ','] : 'The commit that the attempt left',
      task.verify ? ' joins the merge queue, and lands if the check passes on the result.' : ' joins the merge queue, and lands unchecked.',
      shown.revision?.uncommitted.length > 0 && ' The uncommitted changes stay behind.',
    ],
    fields: [
      h('label.field', null, 'Into the branch', h('input.mono', { name: 'into', value: into, required: Boolean(shown.revision), autocomplete: 'off', spellcheck: 'false' })),
      h('label.check', null, h('input', { name: 'squash', type: 'checkbox', checked: Boolean(task.merge?.squash) }), 'Squash it into one commit'),
    ],
    body: (text, form) => ({ merge: true, into: form.into.value.trim() || null, squash: form.squash.checked, comment: text || null }),
    done: 'is in the merge queue',
  });
}

async function ask({ task, shown, commit }, { verb, says, fields, label = 'Comment (optional)', required, path = 'approve', body, done }) {
  const { comments } = shown;
  async function save(form) {
    // An edit or a comment changes the task's version, and is no reason to refuse a verdict on the same work.
    const now = await get(taskPath(task.id));
    try {
      if (attemptOf(now) !== attemptOf(shown.task)) throw { code: 'stale_commit' };
      await send('POST', taskPath(task.id, path), { ...body(comments.joinedTo(form.text.value), form), if_version: now.version, if_commit: commit });
    } catch (error) {
      if (error.code !== 'stale_commit') throw error;
      shown.outdated = true;
      throw new Error(CHANGED);
    }
    comments.remove(...comments.all);
    announce(`#${task.id} ${done}`);
  }
  await formDialog({
    title: `${verb} #${task.id}`,
    verb,
    fields: [
      h('p.subject', null, task.title),
      h('p', null, says),
      fields,
      h('label.field', null, label, h('textarea', { name: 'text', rows: 3, required, autofocus: true })),
      comments.written.length > 0 && h(
        'div.sent-along',
        null,
        h('p.aside', null, `With your ${plural(comments.written.length, 'comment')} on lines:`),
        comments.written.map(({ place, text }) => h('blockquote', null, h('code', null, place), '\n', text)),
      ),
    ],
    save,
  });
  app.refresh();
}
