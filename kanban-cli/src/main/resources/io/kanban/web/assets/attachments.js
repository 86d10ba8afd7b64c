// The section of a task's panel that holds its files.

import { act } from './actions.js';
import { download, get, request, taskPath } from './api.js';
import { h } from './dom.js';
import { section } from './facts.js';
import { ago, bytes } from './format.js';
import { confirm } from './forms.js';
import { icon } from './icons.js';

export function attachments(task) {
  const files = task.attachments;
  const save = ({ name }) => act(`${name} was not downloaded`, () => download(taskPath(task.id, 'attachments', name), name));
  const row = (file) => h(
    'li',
    { key: file.name },
    h('button.task-link', { title: 'Download', onclick: () => save(file) }, icon('file'), h('span.name', null, file.name)),
    h('span.aside', null, bytes(file.size)),
  );
  const onchange = ({ target }) => {
    attach(task.id, [...target.files]);
    target.value = '';
  };
  return section(
    'Attachments',
    files.length > 0 && h('ul.rows', null, files.map(row)),
    h('label.upload', null, 'Attach a file', h('input', { type: 'file', multiple: true, onchange })),
  );
}

export async function attach(id, files) {
  for (const file of files) {
    const put = () => request('PUT', taskPath(id, 'attachments', file.name), { body: file });
    await act(`${file.name} was not attached`, async () => {
      const old = (await get(taskPath(id))).attachments.find(({ name }) => name === file.name);
      if (!old) return put();
      const says = `#${id} has a file of that name already (${bytes(old.size)}, from ${old.author}, ${ago(old.created_at)}). Replacing it cannot be undone.`;
      return confirm({ title: `Replace ${file.name}`, says, verb: 'Replace', danger: true, run: put });
    });
  }
}
