// Importing a file that is dropped on the page or chosen. Only what has been previewed can be imported.

import { query, request } from './api.js';
import { attach } from './attachments.js';
import { h, render } from './dom.js';
import { LIST, NAME, TEXT, inputs } from './fields.js';
import { STATUSES, bytes, number, plural, sentence, shellText } from './format.js';
import { formDialog } from './forms.js';
import { icon } from './icons.js';
import { app, state } from './state.js';
import { announce, complain } from './toast.js';
import { plainMessage } from './words.js';

const LARGEST = 25 * 1024 ** 2;
const PREVIEWED = 50;
const PAUSE_MS = 350;
const FORMATS = { '': 'Detect it', yaml: 'YAML pipeline', csv: 'CSV', json: 'JSON', jsonl: 'JSON lines', markdown: 'Markdown list', lines: 'Lines of shell commands' };
const FIELDS = [
  { name: 'batch', label: 'Batch', ...NAME, hint: 'A name for these tasks (optional)' },
  { name: 'format', label: 'Format', ...NAME, choices: FORMATS },
  { name: 'map', label: 'Columns', ...LIST, hint: 'Owner=lane, Notes=ignore' },
  { name: 'encoding', label: 'Encoding', ...NAME, hint: 'UTF-8' },
  { name: 'env', label: 'Variables, which also fill a pipeline’s params', ...TEXT, read: (text) => text.split('\n').filter((line) => line.trim()), rows: 1, code: true, hint: 'NAME=value, one a line' },
];

export function importButton() {
  const onchange = ({ target }) => {
    importFiles([...target.files]);
    target.value = '';
  };
  return h('label.button.upload', { title: 'Import a file, or drop one on the page' }, icon('file'), h('span', null, 'Import'), h('input', { id: 'import', type: 'file', onchange }));
}

/** A file that is dropped on a task's panel is attached to it. Anywhere else it is imported. */
export function watchDrops() {
  const hasFiles = (event) => event.dataTransfer?.types.includes('Files');
  const taskUnder = (event) => event.target.closest?.('.panel') && state.detail?.task?.id;
  const busy = () => document.querySelector('dialog[open]');
  addEventListener('dragover', (event) => {
    if (!hasFiles(event)) return;
    // Left alone, the browser would open the file in place of the page.
    event.preventDefault();
    if (busy()) event.dataTransfer.dropEffect = 'none';
    else document.body.dataset.drop = taskUnder(event) ? `Drop to attach to #${taskUnder(event)}` : 'Drop to preview the import';
  });
  addEventListener('dragleave', (event) => event.relatedTarget || delete document.body.dataset.drop);
  addEventListener('drop', (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    delete document.body.dataset.drop;
    if (busy()) return;
    if (taskUnder(event)) attach(taskUnder(event), [...event.dataTransfer.files]);
    else importFiles([...event.dataTransfer.files]);
  });
}

async function importFiles(files) {
  for (const file of files) {
    try {
      if (file.size > LARGEST) throw new Error(`it is ${bytes(file.size)}, and the page imports at most ${bytes(LARGEST)}`);
      // Read once, so that a file that is edited meanwhile cannot differ from its preview.
      await importFile(file.name, await file.arrayBuffer());
    } catch (error) {
      complain(`${file.name} cannot be imported`, error);
    }
  }
}

async function importFile(name, content) {
  const options = (elements) => ({ name, ...Object.fromEntries(FIELDS.map((field) => [field.name, field.read(elements[field.name].value)])) });
  const post = async (parameters) => (await request('POST', `/api/v1/import${query(parameters)}`, { body: content })).json();
  let timer;
  let newest = 0;
  let previewed = false;

  function changed(form) {
    const turn = ++newest;
    const area = form.querySelector('.import-preview');
    previewed = false;
    area.ariaBusy = 'true';
    clearTimeout(timer);
    timer = setTimeout(async () => {
      const outcome = await Promise.resolve().then(() => post({ ...options(form.elements), dry_run: true, limit: PREVIEWED })).catch((error) => error);
      if (turn !== newest) return;
      previewed = !(outcome instanceof Error);
      area.ariaBusy = 'false';
      render(form.querySelector('.error'));
      render(area, previewed ? preview(outcome) : h('p.caution', null, sentence(outcome.message), outcome.hint && ` ${outcome.hint}`));
    }, turn === 1 ? 0 : PAUSE_MS);
  }

  function save(elements) {
    if (!previewed) throw new Error('nothing was imported, because there is no preview of it yet');
    return post(options(elements));
  }

  const fields = [h('div.import-preview', { role: 'status' }, 'Reading it…'), inputs(FIELDS, {})];
  const summary = await formDialog({ title: `Import ${name}`, kind: 'editor import', verb: 'Import', fields, changed, save });
  clearTimeout(timer);
  if (!summary) return;
  announce(`Imported ${plural(summary.created, 'task')}${summary.existing ? `; ${number(summary.existing)} existed already` : ''}`);
  app.refresh();
}

function preview({ created, existing, differing, notices, tasks }) {
  const row = (task) => h(
    'tr',
    null,
    h('td', null, task.title, task.command?.length > 0 && h('code', null, shellText(task.command))),
    h('td', null, task.lane ?? 'default'),
    h('td', null, ['todo', 'ready'].includes(task.status) ? 'Queued' : STATUSES[task.status].name),
    h('td', null, [...task.after, ...task.after_any].join(', ')),
  );
  const total = created + existing;
  return [
    h('p', null, h('strong', null, `${plural(created, 'new task')}.`), created > 0 && ' Those that are queued and wait for no other can start at once.'),
    existing > 0 && h('p', null, `${plural(existing, 'task')} with the same key ${existing === 1 ? 'is' : 'are'} on the board, and will stay unchanged${differing ? `, although ${number(differing)} of them would differ` : ''}.`),
    notices.map((notice) => h('p.aside', null, sentence(plainMessage(notice)))),
    tasks.length > 0 && h(
      'div.planned',
      { tabindex: 0, role: 'group', 'aria-label': 'Tasks in the file' },
      h('table', null, h('thead', null, h('tr', null, ['Task', 'Lane', 'Goes in as', 'After'].map((head) => h('th', null, head)))), h('tbody', null, tasks.map(row))),
    ),
    total > tasks.length && h('p.aside', null, `These are the first ${tasks.length} of ${number(total)}.`),
  ];
}
