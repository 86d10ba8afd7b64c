// A log that is followed while it grows. What is shown is only ever added to while someone reads back or selects.

import { query, request } from './api.js';
import { h } from './dom.js';
import { bytes } from './format.js';
import { app } from './state.js';
import { selected } from './steady.js';
import { announce, complain } from './toast.js';

const FIRST = 128 * 1024;
const MOST = 4 * 1024 * 1024;
const POLL_MS = 700;
// A worker may go on writing after it has reported, so a settled log is read again too, at leisure.
const SETTLED_POLL_MS = 4000;
// Colours, cursor movements, window titles and character sets: a terminal's business.
const ESCAPES = /\x1b(?:\[[0-?]*[ -/]*[@-~]|[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)|[ -/]*[0-~])|[\x00-\x08\x0e-\x1f]/g;

/** As a terminal would leave it: a progress bar shows only its last state. */
export function plain(text) {
  const lastState = (line) => line.split('\r').findLast(Boolean) ?? '';
  return text.replace(ESCAPES, '').split('\n').map(lastState).join('\n');
}

/** Keep one for as long as the same log is shown, and call `draw` in every drawing. */
export class TextLog {
  /** Why there is no log, if there is none. */
  missing = null;
  #blocks = [];
  #lastLine = '';
  #offset = null;
  #cut = false;
  #kept = FIRST;
  #pinned = true;
  #nextKey = 0;
  #reading = false;
  #readAt = -Infinity;
  #decoder;
  #element;
  #growing;
  #fromBottom = null;

  /** The route takes `offset` and `tail_bytes`, as a task's log does. */
  constructor(path, parameters = {}) {
    Object.assign(this, { path, parameters });
  }

  get text() {
    return this.#blocks.map((block) => block.text).join('') + plain(this.#lastLine);
  }

  get isEmpty() {
    return !this.#blocks.length && !this.#lastLine;
  }

  draw(growing, label = 'Log') {
    if (growing || this.#growing || performance.now() > this.#readAt + SETTLED_POLL_MS) this.#read();
    if (this.#growing && !growing) this.#readAt = -Infinity;
    this.#growing = growing;
    const note = this.missing ?? (this.isEmpty && this.#offset != null && (growing ? 'No output yet.' : 'No output.'));
    const onscroll = ({ target }) => (this.#pinned = target.scrollHeight - target.scrollTop - target.clientHeight < 24);
    return [
      h(
        'pre.log',
        { key: this.path + query(this.parameters), tabindex: 0, role: 'group', 'aria-label': `${label} text`, class: note && 'quiet', onscroll, drawn: (element) => this.#drawn(element) },
        note || [this.#blocks.map(({ key, text }) => h('span', { key }, text)), h('span', { key: this.#nextKey }, plain(this.#lastLine))],
      ),
      this.#cut && h(
        'p.aside',
        null,
        'This is the end of the log. ',
        this.#kept < MOST ? h('button.link', { onclick: () => this.#showEarlier() }, 'Show earlier lines') : 'Download it for the rest.',
      ),
    ];
  }

  copy() {
    // Only a secure page has a clipboard. Elsewhere the text is selected, for the user to copy.
    if (!navigator.clipboard) return getSelection().selectAllChildren(this.#element);
    navigator.clipboard.writeText(this.text).then(() => announce('Copied the log'), (error) => complain('The log was not copied', error));
  }

  #inUse() {
    return !this.#pinned || Boolean(this.#element?.contains(selected() ?? null));
  }

  #drawn(element) {
    if (element !== this.#element) this.#pinned = true;
    this.#element = element;
    if (this.#fromBottom != null) element.scrollTo(0, element.scrollHeight - this.#fromBottom);
    else if (!this.#inUse()) element.scrollTo(0, element.scrollHeight);
    this.#fromBottom = null;
  }

  #showEarlier() {
    this.#kept = Math.min(MOST, this.#kept * 4);
    this.#offset = null;
    this.#read();
  }

  #size() {
    return this.#blocks.reduce((total, block) => total + block.text.length, 0);
  }

  async #read() {
    // A reader who stays behind a fast log must not fill the browser's memory. It catches up when they are done.
    if (this.#reading || (this.#offset != null && this.#inUse() && this.#size() > 2 * MOST)) return;
    this.#reading = true;
    const [offset, missing] = [this.#offset, this.missing];
    try {
      const most = offset != null && this.#inUse() ? MOST : this.#kept;
      const response = await request('GET', this.path + query({ ...this.parameters, offset, tail_bytes: most }));
      const added = await response.arrayBuffer();
      if (offset === this.#offset) this.#add(added, Number(response.headers.get('kanban-log-offset')));
    } catch (error) {
      if (error.status === 404) this.missing = error.message;
    }
    this.#readAt = performance.now();
    if (offset !== this.#offset || missing !== this.missing) app.draw();
    setTimeout(() => {
      this.#reading = false;
      const due = this.#growing || this.#readAt < 0 || this.#offset == null;
      if (due && !this.missing && this.#element?.isConnected && !document.hidden) this.#read();
    }, POLL_MS);
  }

  #add(added, end) {
    const start = end - added.byteLength;
    if (this.#offset == null) {
      if (!this.isEmpty && this.#element) this.#fromBottom = this.#element.scrollHeight - this.#element.scrollTop;
      [this.#blocks, this.#lastLine, this.#cut] = [[], '', start > 0];
    } else if (start !== this.#offset) {
      this.#lastLine += start > this.#offset ? `\n[${bytes(start - this.#offset)} left out here]\n` : '\n[The log was cut, and goes on here]\n';
    }
    if (start !== this.#offset) this.#decoder = new TextDecoder();
    const text = this.#lastLine + this.#decoder.decode(added, { stream: true });
    const lineStart = text.lastIndexOf('\n') + 1;
    const whole = text.length - lineStart > FIRST ? text.length : lineStart;
    if (whole) this.#blocks.push({ key: this.#nextKey++, text: plain(text.slice(0, whole)) });
    [this.#lastLine, this.#offset, this.missing] = [text.slice(whole), end, null];
    for (let size = this.#size(); !this.#inUse() && size - this.#blocks[0]?.text.length > this.#kept; this.#cut = true) {
      size -= this.#blocks.shift().text.length;
    }
  }
}
