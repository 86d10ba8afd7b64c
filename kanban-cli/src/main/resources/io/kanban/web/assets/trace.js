// The last Java stack trace in a log, with its causes, and with the job's own frames picked out.

import { h } from './dom.js';
import { section } from './facts.js';
import { plural } from './format.js';

const SEARCHED = 128 * 1024;
const FRAMES_SHOWN = 4;
const FRAME = /^\s+(?:at (\S+\(.*\))|\.\.\. .*)$/;
const CAUSE = /^\s*(?:Caused by|Suppressed): /;
const EXCEPTION = /^(?:Exception in thread ".*" )?[\w$]+(?:\.[\w$]+)+(?::|$)/;
const PLUMBING = /^(?:\S*\/)?(?:java|javax|jdk|sun|io\.kanban\.(?:internal|worker|spring))\./;

let parsed = { text: '', exceptions: [] };

export function stackTrace(log) {
  const text = log.slice(-SEARCHED);
  if (parsed.text !== text) parsed = { text, exceptions: lastTrace(text) };
  return parsed.exceptions.length > 0 && section('Stack trace', h('ol.exceptions', null, parsed.exceptions.map(exception)));
}

function lastTrace(text) {
  let trace = [];
  let lines = [];
  for (const line of text.split('\n')) {
    const frame = FRAME.exec(line);
    if (!frame || (!frame[1] && lines.length && !(trace.length && CAUSE.test(lines[0])))) {
      lines.push(line);
      continue;
    }
    // A message may have several lines, and other entries of the log may come before it.
    if (trace.length && CAUSE.test(lines[0] ?? '')) {
      trace.push({ message: lines.join('\n').trim(), frames: [] });
    } else if (lines.length) {
      const first = lines.findLastIndex((each) => EXCEPTION.test(each));
      trace = first < 0 ? [] : [{ message: lines.slice(first).join('\n'), frames: [] }];
    }
    lines = [];
    if (frame[1]) trace.at(-1)?.frames.push(frame[1]);
  }
  return trace;
}

function exception({ message, frames }) {
  const own = frames.filter((frame) => !PLUMBING.test(frame)).slice(0, FRAMES_SHOWN);
  const listed = (some) => some.map((frame) => h('div', { class: PLUMBING.test(frame) && 'plumbing' }, frame));
  return h(
    'li',
    null,
    h('pre', null, message),
    h('code.own', null, listed(own)),
    frames.length > own.length && h('details', null, h('summary', null, `All ${plural(frames.length, 'frame')}`), h('code', null, listed(frames))),
  );
}
