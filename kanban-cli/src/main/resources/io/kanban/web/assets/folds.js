// The list of the tasks that a graph, a timeline or a panel shows as one.

import { get } from './api.js';
import { countText, present } from './counts.js';
import { modal } from './dialogs.js';
import { h, render } from './dom.js';
import { sentence } from './format.js';
import { taskLink } from './parts.js';

const PAGE = 50;

export function membersOf(fold, parameters) {
  return get(`/api/v1/folds/${encodeURIComponent(fold)}`, parameters);
}

/** Opens on the status that matters most. */
export function openFold({ name, title, counts }, status = present(counts)[0]) {
  let list = { status, tasks: [] };
  let box;
  let leave;

  async function load(into) {
    list = into;
    try {
      const page = await membersOf(name, { status: into.status, start_after: into.tasks.at(-1)?.id, limit: PAGE + 1 });
      Object.assign(into, { tasks: [...into.tasks, ...page.slice(0, PAGE)], more: page.length > PAGE, problem: null, loaded: true });
    } catch (error) {
      into.problem = error;
    }
    render(box, content());
  }

  const content = () => [
    h('div.statuses', null, present(counts).map((each) => h(
      'button.pill',
      { 'data-tone': each, 'aria-pressed': each === list.status, onclick: () => load({ status: each, tasks: [] }) },
      countText(counts, each),
    ))),
    h('ul.rows', null, list.tasks.map((task) => h(
      'li',
      { key: task.id, onclick: (event) => event.target.closest('a') && leave() },
      taskLink(task),
      task.error && h('span.aside', { title: task.error }, task.error),
    ))),
    list.problem && h('p.error', { role: 'alert' }, sentence(list.problem.message)),
    list.loaded && !list.tasks.length && h('p.aside', null, 'None has this status any more.'),
    list.more && h('button.small', { onclick: () => load({ ...list }) }, 'Show more'),
  ];

  modal(title, 'members', (close) => {
    leave = close;
    const drawn = (element) => {
      box = element;
      load(list);
    };
    return h('div.fields', { drawn }, content());
  });
}
