// The section of a task's panel that shows its parents and children.

import { act } from './actions.js';
import { get, send, taskPath } from './api.js';
import { h } from './dom.js';
import { section } from './facts.js';
import { number } from './format.js';
import { confirm, inlineForm } from './forms.js';
import { iconButton, taskLink } from './parts.js';
import { app, link } from './state.js';
import { complain } from './toast.js';

export function dependencies({ task, parents, children, parent_count: parentCount, child_count: childCount }) {
  const remove = (parent, child) => iconButton('close', `Remove the dependency of #${child} on #${parent}`, () => unlink(parent, child));
  const group = (title, shown, total, row) => total > 0 && h(
    'div.relatives',
    { key: title },
    h('h4', null, title),
    h('ul.rows', { 'data-steady': true }, shown.map((each) => h('li', { key: each.id }, taskLink(each), row(each)))),
    total > shown.length && h('p.aside', null, `And ${number(total - shown.length)} more.`),
  );
  const add = (text) => act('The dependency was not added', () => send('PUT', taskPath(task.id, 'parents', text.trim().replace(/^#(?=\d+$)/, ''))));
  return section(
    'Dependencies',
    [
      group('After', parents, parentCount, (parent) => [
        task.after_any.includes(parent.id) && h('span.aside', null, 'any outcome'),
        remove(parent.id, task.id),
      ]),
      group('Before', children, childCount, (child) => remove(task.id, child.id)),
      inlineForm({ id: 'parent', draft: `parent of ${task.id}`, label: 'Parent', hint: 'Wait for a task: its id or key', verb: 'Add', send: add }),
    ],
    parents.length + children.length > 0 && h('a', { href: link({ view: 'graph', around: task.id, task: '' }) }, 'Show in graph'),
  );
}

async function unlink(parent, child) {
  try {
    const { task, why } = await get(`/page/tasks/${child}`);
    await confirm({
      title: `Remove the dependency of #${child} on #${parent}`,
      says: consequence(parent, task, why.waiting_for),
      tasks: [task],
      verb: 'Remove',
      danger: true,
      run: () => send('DELETE', taskPath(child, 'parents', parent), { if_version: task.version }),
    });
  } catch (error) {
    complain('The dependency was not removed', error);
  }
  app.refresh();
}

function consequence(parent, task, waitingFor) {
  const others = waitingFor.filter((id) => id !== parent);
  const after = task.children.length ? ', and the tasks after it follow' : '';
  if (task.status === 'skipped') return `This task was skipped. If #${parent} is the only cause, it is queued again and can start at once${after}.`;
  const unrelated = `Nothing starts now: #${parent} is not what holds this task up.`;
  if (task.status !== 'todo') return unrelated;
  if (others.length) return `Nothing starts now. This task still waits for ${others.slice(0, 5).map((id) => `#${id}`).join(', ')}${others.length > 5 ? ' and more' : ''}.`;
  if (!waitingFor.includes(parent)) return unrelated;
  return `This task waits for no other, so it can start at once${after}.`;
}
