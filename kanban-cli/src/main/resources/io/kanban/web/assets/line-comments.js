// A reviewer's comments on lines. They are drafts until a verdict sends them.

import { h } from './dom.js';
import { draftOf, keepDraft } from './drafts.js';
import { iconButton } from './parts.js';

const LINES_AROUND = 3;
const MOST_LINES = 100;
const MOST_LINE_CHARS = 300;

const numberOf = (line) => line.after ?? line.before;

/** Tells a line from any other, and from what has taken its number in a later version. */
export function anchorOf(file, line) {
  return JSON.stringify([file.path, line.kind === 'removed', numberOf(line), line.text.slice(0, MOST_LINE_CHARS)]);
}

export class LineComments {
  /** Each is { anchor, place, quote, text }. It is shown below the line of its anchor. */
  all;
  #draft;

  constructor(task) {
    // Another board may be served at this address later, and has a task of this id too.
    this.#draft = `line comments ${task.id} ${task.created_at}`;
    this.all = draftOf(this.#draft) ?? [];
  }

  get written() {
    return this.all.filter((comment) => comment.text.trim());
  }

  /** The comment on the file's lines between two indexes. It replaces `earlier`, and keeps its text. */
  on(file, from, to, earlier) {
    const anchor = anchorOf(file, file.lines[to]);
    const there = this.all.find((comment) => comment.anchor === anchor);
    if (there && !earlier) return there;
    const text = [...new Set([earlier, there])].map((comment) => comment?.text).filter(Boolean).join('\n');
    const comment = { anchor, ...described(file, Math.max(from, to - MOST_LINES + 1), to), text };
    this.#keep([...this.all.filter((each) => each !== earlier && each !== there), comment]);
    return comment;
  }

  remove(...comments) {
    this.#keep(this.all.filter((each) => !comments.includes(each)));
  }

  /** One comment for the task, in the form that `request-changes --at` gives. */
  joinedTo(summary) {
    const parts = this.written.map(({ place, quote, text }) => `At ${place}:\n${quote}\n${text.trim()}`);
    return [summary.trim(), ...parts].filter(Boolean).join('\n\n');
  }

  box(comment, { quoted = false, changed, drawn }) {
    const oninput = (event) => {
      const wasBlank = !comment.text.trim();
      comment.text = event.target.value;
      this.#keep(this.all);
      if (wasBlank !== !comment.text.trim()) changed();
    };
    // The description may be older than the text, which can be edited in another view of the same work.
    const show = (element) => {
      if (element.value !== comment.text) element.value = comment.text;
      drawn(element);
    };
    const remove = () => {
      this.remove(comment);
      changed();
    };
    return h(
      'div.line-comment',
      { key: `comment ${comment.anchor}` },
      h('header', null, h('code', null, comment.place), h('span.aside', null, 'Goes with your verdict'), iconButton('close', 'Delete this comment', remove)),
      quoted && h('pre.code', { tabindex: 0 }, comment.quote),
      h('textarea', { rows: 2, 'aria-label': `Comment on ${comment.place}`, placeholder: 'What should change here?', oninput, drawn: show }),
    );
  }

  #keep(comments) {
    this.all = comments;
    keepDraft(this.#draft, this.written.length > 0 && this.written);
  }
}

/** The lines are quoted from the diff on the screen, since the worktree has no removed line and may have moved on. */
function described({ path, lines }, from, to) {
  const removed = lines.slice(from, to + 1).every((line) => line.kind === 'removed');
  const side = removed ? 'before' : 'after';
  const numbered = (start, end) => lines.slice(Math.max(0, start), end).filter((line) => line[side] != null);
  const chosen = numbered(from, to + 1);
  const [first, last] = [chosen[0][side], chosen.at(-1)[side]];
  const quote = numbered(from - LINES_AROUND, to + 1 + LINES_AROUND)
    .filter((line) => line[side] >= first - LINES_AROUND && line[side] <= last + LINES_AROUND)
    .map((line) => `${chosen.includes(line) ? '>' : ' '} ${String(line[side]).padStart(4)} | ${quotable(line.text)}`)
    .join('\n');
  return { place: `${path}:${first}${last > first ? `-${last}` : ''}${removed ? ', which is deleted' : ''}`, quote };
}

/** A comment can hold neither a NUL nor half of a character. */
function quotable(text) {
  return text.slice(0, MOST_LINE_CHARS).toWellFormed().replace(/\r$/, '').replaceAll('\0', '\uFFFD');
}
