// The tasks that hold others up.

import { ENDED } from './counts.js';
import { h } from './dom.js';
import { plural } from './format.js';
import { taskLink } from './parts.js';

const MOST_COUNTED = 1000;

export function holdsText({ status, holds }) {
  const tasks = plural(holds, 'task') + (holds === MOST_COUNTED ? ' or more' : '');
  return holds > 0 && (ENDED.includes(status) ? `${tasks} skipped` : `holds up ${tasks}`);
}

/** `more` follows the task's error or question. */
export function holderRow(holder, ...more) {
  return h(
    'li.holder',
    { key: holder.id, 'data-tone': holder.status },
    h('div', null, taskLink(holder), h('span.aside', null, holdsText(holder))),
    holder.error && h('p.prose', null, holder.error),
    more,
  );
}
