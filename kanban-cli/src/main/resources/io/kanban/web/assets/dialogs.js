import { h, render } from './dom.js';
import { sentence } from './format.js';
import { iconButton } from './parts.js';

/** Opens a modal dialog. `content` gets a function that closes it with an answer; Escape answers undefined. */
export function modal(title, kind, content) {
  const dialog = document.body.appendChild(document.createElement('dialog'));
  dialog.className = kind;
  dialog.setAttribute('aria-label', title);
  return new Promise((resolve) => {
    const close = (answer) => {
      dialog.close();
      dialog.remove();
      resolve(answer);
    };
    dialog.onclose = () => close();
    dialog.oninput = () => (dialog.oncancel = warnOnce);
    render(dialog, h('header', null, h('h2', null, title), iconButton('close', 'Close', () => close())), content(close));
    dialog.showModal();
  });
}

function warnOnce(event) {
  event.preventDefault();
  event.target.oncancel = null;
  render(event.target.querySelector('.error'), 'Press Esc again to discard what you typed.');
}

/** Ctrl-Enter submits from a text area, where Enter adds a line. */
export function submitOnCtrlEnter(event) {
  if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    event.currentTarget.requestSubmit();
  }
}

/**
 * A form whose `save` gets its fields. If that throws, the dialog stays open with the reason, so nothing typed is lost.
 * Resolves to what `save` returned.
 */
export function formDialog({ title, kind = '', fields, verb, danger = false, save }) {
  return modal(title, kind, (close) => {
    let saving = false;
    async function onsubmit(event) {
      event.preventDefault();
      const form = event.currentTarget;
      if (saving) return;
      saving = true;
      try {
        close(await save(form.elements));
      } catch (error) {
        render(form.querySelector('.error'), sentence(error.message), error.hint && ` ${error.hint}`);
      } finally {
        saving = false;
      }
    }
    return h(
      'form',
      { onsubmit, onkeydown: submitOnCtrlEnter },
      h('div.fields', null, fields),
      h('p.error', { role: 'alert' }),
      h(
        'footer',
        null,
        h('button', { type: 'button', onclick: () => close() }, 'Back'),
        h('button', { type: 'submit', class: danger ? 'danger' : 'primary', autofocus: true }, verb),
      ),
    );
  });
}
