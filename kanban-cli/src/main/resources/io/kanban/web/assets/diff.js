// A diff, file by file. Its lines are described once and in blocks, so that neither a live update nor a new comment
// goes through all of them, and the browser lays out only the blocks that are in view.

import { h } from './dom.js';
import { number, plural, sum } from './format.js';
import { icon } from './icons.js';
import { anchorOf } from './line-comments.js';
import { parsePatch } from './patch.js';
import { app } from './state.js';

const BLOCK = 100;
const LINE_PIXELS = 20;
/** Past this many lines in all, more are shown only on request. */
const AT_ONCE = 12_000;
const MOST_LINE_CHARS = 5000;
// Controls, and the characters that hide or reorder text: code with them does not do what it seems to.
const INVISIBLE = /([\0-\x08\x0a-\x1f\x7f-\x9f\xad\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff])/;

export class Diff {
  #comments;
  #drawing = null;
  #drawnComments = null;
  /** The comment that was opened last, with its file and the index of the line that was clicked. */
  #latest = null;
  #focusOn = null;

  constructor(patch, comments) {
    this.#comments = comments;
    let room = AT_ONCE;
    this.files = parsePatch(patch).map((file) => {
      const shown = Math.min(file.lines.length, Math.ceil(Math.max(0, room) / BLOCK) * BLOCK);
      room -= shown;
      return { ...file, shown, folded: false, blocks: [] };
    });
  }

  totals() {
    const total = (name) => sum(this.files.map((file) => file[name]));
    return [plural(this.files.length, 'file'), ' ', counts({ added: total('added'), removed: total('removed') })];
  }

  draw() {
    if (this.#drawnComments !== this.#comments.all) this.#drawing = null;
    this.#drawnComments = this.#comments.all;
    return (this.#drawing ??= this.#describe());
  }

  #changed() {
    this.#drawing = null;
    app.draw();
  }

  #describe() {
    const unplaced = new Map(this.#comments.all.map((comment) => [comment.anchor, comment]));
    const commented = new Set([...unplaced.keys()].map((anchor) => JSON.parse(anchor)[0]));
    const files = this.files.map((file, index) => this.#file(file, index, commented.has(file.path) ? unplaced : new Map()));
    return h(
      'div.diff',
      { onkeydown: stepThrough },
      this.files.length > 0 && h('nav.diff-files', { 'aria-label': 'Changed files' }, this.files.map((file, index) => this.#entry(file, index))),
      h(
        'div.diff-body',
        null,
        unplaced.size > 0 && h(
          'section.box.diff-elsewhere',
          null,
          h('header', null, h('h3', null, 'Your comments on lines that are not shown')),
          [...unplaced.values()].map((comment) => this.#box(comment, true)),
        ),
        files,
      ),
    );
  }

  #entry(file, index) {
    const onclick = () => {
      file.folded = false;
      this.#changed();
      goToFile(document.querySelector(`[data-file="${index}"]`));
    };
    const [, folder, name] = /^(.*\/)?(.*)$/s.exec(file.path);
    return h('button', { title: file.path, onclick }, h('span.name', null, visible(name), folder && h('small', null, visible(folder))), counts(file));
  }

  /** Takes the comments that it shows out of `unplaced`. */
  #file(file, index, unplaced) {
    const change = (fields) => () => {
      Object.assign(file, fields);
      this.#changed();
    };
    const blocks = Array.from({ length: Math.ceil(file.shown / BLOCK) }, (_, block) => this.#block(file, block, unplaced));
    const more = Math.min(AT_ONCE, file.lines.length - file.shown);
    return h(
      'section.box.diff-file',
      { key: `${index} ${file.path}`, 'data-file': index, 'data-path': file.path },
      h('h3', null, h(
        'button',
        { 'aria-expanded': !file.folded, 'data-repeats': true, onclick: change({ folded: !file.folded }) },
        icon('right'),
        h('code', null, visible(file.path)),
        file.notes.map((note) => h('span.aside', null, visible(note))),
        counts(file),
      )),
      h('div.diff-lines', { hidden: file.folded, onclick: (event) => this.#comment(file, event) }, blocks),
      !file.folded && more > 0 && h('footer', null, h(
        'button.small',
        { onclick: change({ shown: file.shown + more }) },
        `Show ${number(more)} of the remaining ${plural(file.lines.length - file.shown, 'line')}`,
      )),
    );
  }

  #block(file, block, unplaced) {
    const lines = file.lines.slice(block * BLOCK, (block + 1) * BLOCK);
    const describe = (children) => h('div.diff-block', { key: `block ${block}`, style: `contain-intrinsic-height: auto ${lines.length * LINE_PIXELS}px` }, children);
    const plain = (file.blocks[block] ??= describe(lines.map((line, at) => row(line, block * BLOCK + at))));
    const comments = unplaced.size > 0 ? lines.map((line) => unplaced.get(anchorOf(file, line))) : [];
    if (!comments.some(Boolean)) return plain;
    comments.forEach((comment) => unplaced.delete(comment?.anchor));
    return describe(plain.children[0].map((each, at) => [each, comments[at] && this.#box(comments[at], false)]));
  }

  #box(comment, quoted) {
    const drawn = (box) => {
      if (this.#focusOn !== comment) return;
      this.#focusOn = null;
      queueMicrotask(() => box.focus());
    };
    return this.#comments.box(comment, { quoted, drawn, changed: () => this.#changed() });
  }

  /** With Shift, the last comment is stretched to this line. */
  #comment(file, event) {
    const index = Number(event.target.closest('[data-line]')?.dataset.line);
    if (Number.isNaN(index)) return;
    const stretched = event.shiftKey && this.#latest?.file === file && this.#comments.all.includes(this.#latest.comment) && this.#latest;
    const start = stretched ? stretched.start : index;
    this.#focusOn = this.#comments.on(file, Math.min(start, index), Math.max(start, index), stretched?.comment);
    this.#latest = { file, start, comment: this.#focusOn };
    this.#changed();
  }
}

function counts({ added, removed }) {
  return h('span.diff-counts', null, added > 0 && h('span', { 'data-tone': 'done' }, `+${number(added)}`), removed > 0 && h('span', { 'data-tone': 'failed' }, `−${number(removed)}`));
}

/** The numbers and the sign are drawn by the style sheet, so copying lines gives only the code. */
function row(line, index) {
  const { kind, before, after } = line;
  if (kind === 'note') return h('div.diff-line', { 'data-kind': kind }, h('i'), h('code', null, visible(line.text)));
  const label = `Comment on ${kind === 'same' ? '' : `${kind} `}line ${after ?? before}`;
  return h(
    'div.diff-line',
    { 'data-kind': kind },
    h('button', { 'data-line': index, 'data-before': before, 'data-after': after, 'aria-label': label, tabindex: index === 1 ? 0 : -1 }),
    h('code', null, code(line)),
  );
}

function code({ text, change }) {
  if (text.length > MOST_LINE_CHARS) {
    return [visible(text.slice(0, MOST_LINE_CHARS)), h('span.invisible', null, `${number(text.length - MOST_LINE_CHARS)} more characters are in the download`)];
  }
  if (!change) return visible(text);
  return [visible(text.slice(0, change[0])), h('mark', null, visible(text.slice(...change))), visible(text.slice(change[1]))];
}

function visible(text) {
  const named = (character) => (character === '\r' ? 'CR' : `U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`);
  return text.split(INVISIBLE).map((part, index) => (index % 2 ? h('span.invisible', { class: part === '\r' && 'usual' }, named(part)) : part));
}

function goToFile(section) {
  section?.scrollIntoView();
  section?.querySelector('h3 button').focus({ preventScroll: true });
}

function stepThrough(event) {
  const { key, target } = event;
  const file = target.closest('.diff-file');
  if (!file || event.ctrlKey || event.metaKey || event.altKey) return;
  const step = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 }[key];
  if (target.matches('textarea')) {
    if (key !== 'Escape') return;
    target.closest('.line-comment').previousSibling.firstChild.focus();
  } else if (key === '[' || key === ']') {
    goToFile(event.currentTarget.querySelector(`[data-file="${Number(file.dataset.file) + (key === ']' ? 1 : -1)}"]`));
  } else if (step) {
    const stops = [...event.currentTarget.querySelectorAll('h3 button, .diff-lines:not([hidden]) [data-line]')];
    stops[stops.indexOf(target) + step]?.focus();
  } else {
    return;
  }
  event.preventDefault();
}
