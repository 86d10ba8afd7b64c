import { h, render } from './dom.js';
import { iconButton } from './parts.js';

/** Shows a modal dialog and returns it, unless one of that title is there already. */
export function openDialog(title, kind, onclose, content) {
  const twin = [...document.querySelectorAll('dialog')].find((each) => each.ariaLabel === title);
  if (twin) {
    // It was closed while its form was being sent.
    if (!twin.open) twin.showModal();
    return null;
  }
  const dialog = Object.assign(document.createElement('dialog'), { className: kind, ariaLabel: title });
  dialog.onclose = () => dialog.open || onclose();
  render(document.body.appendChild(dialog), h('header', null, h('h2', null, title), iconButton('close', 'Close', () => dialog.close())), content());
  dialog.showModal();
  return dialog;
}

/** A dialog without a form. `content` gets a function that closes it with an answer; Escape answers undefined. */
export function modal(title, kind, content) {
  return new Promise((resolve) => {
    const close = (answer) => {
      dialog.close();
      dialog.remove();
      resolve(answer);
    };
    const dialog = openDialog(title, kind, close, () => content(close));
    if (!dialog) resolve();
  });
}
