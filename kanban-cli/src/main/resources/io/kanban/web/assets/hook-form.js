// The form that creates or edits a hook.

import { get, send } from './api.js';
import { h } from './dom.js';
import { FLAG, NAME, TEXT, input, inputs, seconds } from './fields.js';
import { shellText } from './format.js';
import { recordForm } from './forms.js';
import { app } from './state.js';
import { announce } from './toast.js';
import { requireUnused, triggerLink, triggerPath } from './trigger-parts.js';

export const KINDS = {
  failed: 'Task failed',
  blocked: 'Task blocked',
  review: 'Task in review',
  done: 'Task done',
  cancelled: 'Task cancelled',
  skipped: 'Task skipped',
  'batch-failed': 'Batch failed',
  'batch-done': 'Batch done',
  'schedule-skipped': 'Firing skipped',
};

const NAME_FIELD = { name: 'name', label: 'Name', ...NAME, hint: 'team', required: true, autofocus: true };
const KIND_FIELDS = Object.entries(KINDS).map(([kind, label]) => ({ name: `on-${kind}`, label, ...FLAG }));
const TARGET = { name: 'target', label: 'Deliver to', ...NAME, choices: { url: 'A URL', shell: 'A command', to_lane: 'A lane' } };
const TARGETS = {
  url: [
    { name: 'url', label: 'URL', ...NAME, hint: 'https://…', code: true, wide: true },
    { name: 'secret_file', label: 'File on the server with the secret that signs it (optional)', ...NAME, code: true, wide: true },
  ],
  shell: [
    { name: 'shell', label: 'Command', ...TEXT, hint: 'The payload is in $KANBAN_PAYLOAD_FILE', rows: 2, code: true },
    { name: 'cwd', label: 'Directory', ...NAME, hint: "The server's", code: true, wide: true },
  ],
  to_lane: [{ name: 'to_lane', label: 'Lane that gets the deliveries', ...NAME, wide: true }],
};
const MORE = [
  { name: 'lane', label: 'Only tasks in the lane', ...NAME, hint: 'Any' },
  { name: 'label', label: 'Only tasks with the label', ...NAME, hint: 'Any' },
  { name: 'gather', label: 'Gather into one digest for', ...seconds('gather_seconds'), hint: 'Such as 5m' },
];

export async function createHook() {
  const blank = flattened({ on: ['failed'] });
  const made = await hookForm(blank, [NAME_FIELD], {
    title: 'New hook',
    verb: 'Create',
    async save({ name, ...changes }) {
      await requireUnused('hook', name);
      return send('PUT', triggerPath('hook', name), settings({ ...blank, ...changes }));
    },
  });
  if (made) location.hash = triggerLink('hook', made.name);
}

export async function editHook(hook) {
  const path = triggerPath('hook', hook.name);
  const saved = await hookForm(flattened(hook), [], {
    title: `Edit ${hook.name}`,
    draft: `hook ${hook.name}`,
    verb: 'Save',
    load: async () => flattened(await get(path)),
    save: (changes, current) => send('PUT', path, settings({ ...current, ...changes }, 'shell' in changes)),
  });
  if (saved) announce(`Saved ${saved.name}`);
  app.refresh();
}

/** The server gives only the start of a URL, which must never be sent back as the whole. */
function flattened(hook) {
  const kinds = Object.keys(KINDS).map((kind) => [`on-${kind}`, hook.on.includes(kind)]);
  const target = hook.command ? 'shell' : hook.to_lane ? 'to_lane' : 'url';
  return { ...hook, ...Object.fromEntries(kinds), target, url: null, host: hook.url, shell: hook.command && shellText(hook.command), gather: hook.gather_seconds };
}

function settings(hook, newCommand = true) {
  const { target, lane, label, gather, cwd } = hook;
  const on = Object.keys(KINDS).filter((kind) => hook[`on-${kind}`]);
  if (!on.length) throw new Error('choose at least one thing to match');
  if (!hook[target]) throw new Error(`give the ${{ url: 'whole URL', shell: 'command', to_lane: 'lane' }[target]} to deliver to`);
  const receiver = {
    url: { url: hook.url, secret_file: hook.secret_file },
    shell: newCommand ? { shell: hook.shell } : { command: hook.command },
    to_lane: { to_lane: hook.to_lane },
  }[target];
  return { on, lane, label, gather, cwd, ...receiver };
}

function hookForm(record, first, form) {
  const unknownUrl = record.host && h('p.aside', null, `The URL at ${record.host} may be a secret, so the board never shows it. Enter it again to save.`);
  return recordForm({
    ...form,
    kind: 'editor',
    record,
    fields: [...first, ...KIND_FIELDS, TARGET, ...Object.values(TARGETS).flat(), ...MORE],
    layout: [
      inputs([...first, TARGET], record),
      Object.entries(TARGETS).map(([target, fields]) => h('div.receiver', { 'data-target': target }, target === 'url' && unknownUrl, inputs(fields, record))),
      h('fieldset.kinds', null, h('legend', null, 'What it matches'), KIND_FIELDS.map((field) => input(field, record))),
      h('details', null, h('summary', null, 'Narrow or gather the matches'), inputs(MORE, record)),
    ],
    changed: (element) => element.querySelectorAll('.receiver').forEach((part) => (part.hidden = part.dataset.target !== element.elements.target.value)),
  });
}
