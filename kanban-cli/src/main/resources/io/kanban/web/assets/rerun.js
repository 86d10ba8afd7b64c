// Running a task again, with everything that follows it.

import { get, send, taskPath } from './api.js';
import { h } from './dom.js';
import { FLAG, input } from './fields.js';
import { plural } from './format.js';
import { formDialog, taskList } from './forms.js';
import { total } from './counts.js';
import { app } from './state.js';
import { announce, complain } from './toast.js';

const RUN_AGAIN = ['done', 'failed', 'cancelled', 'skipped', 'review'];

export function canRerun(task) {
  return ['done', 'failed', 'cancelled'].includes(task.status);
}

/** For a panel. Without children, a plain retry does the same. */
export function rerunButton(task) {
  return canRerun(task) && task.children.length > 0 && h('button.small', { id: 'rerun', onclick: () => rerunFrom(task.id) }, 'Rerun from here');
}

export async function rerunFrom(id) {
  try {
    const [task, graph] = await Promise.all([get(taskPath(id)), get('/api/v1/graph', { around: id })]);
    await formDialog({
      title: `Rerun from #${id}`,
      verb: 'Rerun',
      fields: consequences(task, graph),
      async save({ fresh }) {
        await send('POST', taskPath(id, 'retry'), { downstream: true, fresh: fresh.checked, if_version: task.version });
        announce(`Rerunning from #${id}`);
      },
    });
  } catch (error) {
    complain(`#${id} was not rerun`, error);
  }
  app.refresh();
}

function consequences(task, { nodes, edges, complete }) {
  const below = new Set([String(task.id)]);
  const children = Map.groupBy(edges.filter((edge) => edge.kind !== 'spawn'), (edge) => edge.parent);
  for (const name of below) children.get(name)?.forEach((edge) => below.add(edge.child));
  below.delete(String(task.id));
  const again = nodes.filter((node) => below.has(node.name) && total(node.counts, RUN_AGAIN));
  const folds = again.filter((node) => !node.task).map((node) => h('p.aside', null, `${node.title}: ${plural(total(node.counts, RUN_AGAIN), 'task')}`));
  return [
    h('p.subject', null, task.title),
    h('p', null, 'It runs again, and then so does every task that depends on it. Their results are replaced.'),
    taskList(again.flatMap((node) => node.task ?? [])),
    folds,
    !complete && h('p.aside', null, 'More tasks may follow it than are listed.'),
    input({ name: 'fresh', label: 'Start afresh: forget stored steps, signals and workspaces', ...FLAG }),
  ];
}
