// Forms in dialogs. What is typed stays as a draft until it is saved or discarded, however the dialog is closed.

import { openDialog } from './dialogs.js';
import { h, render } from './dom.js';
import { draftOf, keepDraft } from './drafts.js';
import { inputs, shownIn } from './fields.js';
import { number, sentence } from './format.js';
import { taskLink } from './parts.js';
import { announce } from './toast.js';

const NAMED = 8;
const valueOf = (control) => (control.type === 'checkbox' ? control.checked : control.value);
const setValue = (control, value) => (control[control.type === 'checkbox' ? 'checked' : 'value'] = value);

// A draft ends with its tab, so the browser asks before it closes one that has typing on the screen.
addEventListener('beforeunload', (event) => {
  const typed = [...document.querySelectorAll('form.inline [name=text]')].some((box) => box.value);
  if (typed || document.querySelector('dialog[data-typed]')) event.preventDefault();
});

/** Ctrl-Enter submits from a text area, where Enter adds a line. */
export function submitOnCtrlEnter(event) {
  if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    event.currentTarget.requestSubmit();
  }
}

/**
 * `save(elements, changed)` gets the controls, and the names of those that the user changed. If it throws, the dialog
 * shows the error's message, hint and `details` (elements), and opens again if it was closed meanwhile.
 * Resolves to what `save` returned, or to undefined if the user left. `draft` names the draft, if the title is not
 * enough. `seen` is an object that is kept with the draft. `changed(form)` is called at first and after each input.
 */
export function formDialog({ title, draft = title, seen = {}, kind = '', fields, verb, danger = false, save, changed }) {
  return new Promise((resolve) => {
    let saving = false;
    const dialog = openDialog(title, kind, left, () => h(
      'form',
      { onsubmit, oninput, onkeydown: submitOnCtrlEnter },
      h('p.restored', { hidden: true }, 'This is what you typed before. ', h('button.link', { type: 'button', onclick: discard }, 'Discard it')),
      h('div.fields', null, fields),
      h('div.error', { role: 'alert' }),
      h(
        'footer',
        null,
        h('button', { type: 'button', onclick: () => dialog.close() }, 'Back'),
        h('button', { type: 'submit', class: danger ? 'danger' : 'primary', autofocus: true }, verb),
      ),
    ));
    if (!dialog) return resolve();
    const form = dialog.querySelector('form');
    const controls = () => [...form.elements].filter((control) => control.name && !['file', 'radio'].includes(control.type));
    // Read back from the controls, since a browser changes some values as it takes them.
    const initial = new Map(controls().map((control) => [control.name, valueOf(control)]));
    const touched = () => controls().filter((control) => valueOf(control) !== initial.get(control.name));
    const seenNow = { ...seen };
    restore(draftOf(draft));
    changed?.(form);

    function restore(kept) {
      for (const control of controls().filter(({ name }) => kept && name in kept.typed)) {
        setValue(control, kept.typed[control.name]);
        if (control.name in kept.seen) seen[control.name] = kept.seen[control.name];
        control.closest('details')?.setAttribute('open', '');
      }
      form.querySelector('.restored').hidden = touched().length === 0;
    }

    function discard() {
      touched().forEach((control) => setValue(control, initial.get(control.name) ?? ''));
      Object.assign(seen, seenNow);
      form.querySelector('.restored').hidden = true;
      form.querySelector('[autofocus]').focus();
      oninput();
    }

    function oninput() {
      const typed = touched().map((control) => [control.name, valueOf(control)]);
      dialog.toggleAttribute('data-typed', typed.length > 0);
      keepDraft(draft, typed.length > 0 && { typed: Object.fromEntries(typed), seen });
      changed?.(form);
    }

    function left() {
      if (saving) return announce(`${title}: still being sent`);
      if (draftOf(draft)) announce('What you typed is kept for when you open this again');
      dialog.remove();
      resolve();
    }

    async function onsubmit(event) {
      event.preventDefault();
      if (saving) return;
      saving = true;
      form.ariaBusy = 'true';
      // What was typed during the save would be dropped with the dialog.
      const locked = controls().filter((control) => control.readOnly === false);
      locked.forEach((control) => (control.readOnly = true));
      try {
        const answer = await save(form.elements, touched().map((control) => control.name));
        keepDraft(draft, null);
        dialog.onclose = null;
        dialog.close();
        dialog.remove();
        resolve(answer);
      } catch (error) {
        render(form.querySelector('.error'), h('p', null, sentence(error.message), error.hint && ` ${error.hint}`), error.details);
        if (!dialog.open) dialog.showModal();
      }
      locked.forEach((control) => (control.readOnly = false));
      form.ariaBusy = null;
      saving = false;
    }
  });
}

/**
 * A form for a record, whose fields are described as in fields.js. `save(changes, current)` gets only what the user
 * changed. With `load`, the record is read again first, and a field that someone else changed too is shown to the user
 * before it can be replaced. `layout` draws the fields, if one grid will not do.
 */
export function recordForm({ fields, record = {}, layout = inputs(fields, record), load, save, ...dialog }) {
  const seen = load ? Object.fromEntries(fields.map((field) => [field.name, shownIn(field, record)])) : {};
  async function saveChanges(elements, names) {
    const touched = fields.filter((field) => names.includes(field.name));
    const current = load ? await load() : record;
    const changes = Object.fromEntries(touched.map((field) => [field.name, field.read(valueOf(elements[field.name]), current)]));
    const clashes = load ? touched.filter((field) => shownIn(field, current) !== seen[field.name]) : [];
    if (!clashes.length) return save(changes, current, elements);
    clashes.forEach((field) => (seen[field.name] = shownIn(field, current)));
    const labels = clashes.map((field) => field.label.toLowerCase()).join(' and ');
    throw Object.assign(new Error(`someone else changed its ${labels} meanwhile. Save again to replace their change`), {
      details: clashes.map((field) => [h('strong', null, `${field.label} is now`), h('blockquote', null, String(seen[field.name]) || '(empty)')]),
    });
  }
  return formDialog({ ...dialog, seen, fields: layout, save: saveChanges });
}

/**
 * Asks before something that starts work or cannot be undone, and then calls `run`. `says` is the consequence, and
 * `tasks` are those that it touches, of `count` in all. Resolves to what `run` returned, or to undefined.
 */
export function confirm({ title, subject, says, tasks = [], count = tasks.length, verb, danger = false, run }) {
  const fields = [subject && h('p.subject', null, subject), h('p', null, says), taskList(tasks, count)];
  return formDialog({ title, verb, danger, fields, save: run });
}

export function taskList(tasks, count = tasks.length) {
  const named = tasks.slice(0, NAMED);
  return named.length > 0 && h(
    'ul.rows.affected',
    null,
    named.map((task) => h('li', null, h('span.task-link', { 'data-tone': task.status }, taskLink(task).children))),
    count > named.length && h('li.aside', null, `And ${number(count - named.length)} more.`),
  );
}

/** A form of one text box inside a view. `send(text)` says whether the text was taken; until then it is a draft. */
export function inlineForm({ id, draft, label, hint, verb, lines = false, required = true, send }) {
  async function onsubmit(event) {
    event.preventDefault();
    const box = event.currentTarget.elements.text;
    if (box.readOnly) return;
    box.readOnly = true;
    if (await send(box.value)) {
      keepDraft(draft, null);
      box.value = '';
    }
    box.readOnly = false;
  }
  const oninput = (event) => keepDraft(draft, event.target.value);
  const drawn = (box) => box.value === '' && draftOf(draft) && (box.value = draftOf(draft));
  return h(
    'form.inline',
    { key: draft, id, onsubmit, onkeydown: submitOnCtrlEnter },
    h(lines ? 'textarea' : 'input', { name: 'text', rows: lines && 1, required, autocomplete: 'off', placeholder: hint, 'aria-label': label, oninput, drawn }),
    h('button.small', null, verb),
  );
}
