// The nodes and arrows of the graph.

import { countsText, present, shares, total } from './counts.js';
import { h } from './dom.js';
import { openFold } from './folds.js';
import { STATUSES, plural } from './format.js';
import { iconPath } from './icons.js';
import { NODE } from './layout.js';
import { link } from './state.js';

const INNER = NODE.width - 24;
const ruler = document.createElement('canvas').getContext('2d');
const fittedTexts = new Map();

export function arrow({ parent, child, kind }, points, marked) {
  const curves = points.slice(1).map(([x, y], index) => {
    const [fromX, fromY] = points[index];
    return `C${(fromX + x) / 2} ${fromY} ${(fromX + x) / 2} ${y} ${x} ${y}`;
  });
  const [x, y] = points.at(-1);
  return h(
    'g.edge',
    { key: `${parent}>${child} ${kind}`, class: (parent === marked || child === marked) && 'marked' },
    h('path', { class: kind, d: `M${points[0].join(' ')}${curves.join('')}` }),
    h('path.head', { d: `M${x} ${y}l-7 -4v8z` }),
  );
}

/** `props` has its classes and its handlers. */
export function nodeBox(node, [x, y], props) {
  const [status] = present(node.counts);
  const common = { ...props, key: node.name, 'data-node': node.name, 'data-tone': status, transform: `translate(${x} ${y})` };
  const frame = h('rect.frame', { ...NODE, rx: 9 });
  const mark = h('path.icon', { d: iconPath(status), transform: 'translate(11 9) scale(.875)' });
  if (node.task) {
    return h(
      'a.node',
      { ...common, href: link({ task: node.task.id }), 'data-id': node.task.id },
      h('title', null, node.title),
      frame,
      mark,
      h('text.status', { x: 30, y: 20 }, STATUSES[status].name),
      h('text.id', { x: NODE.width - 12, y: 20 }, `#${node.task.id}`),
      h('text', { x: 12, y: 41 }, fitted(node.title, 13, INNER)),
    );
  }
  const onkeydown = (event) => ['Enter', ' '].includes(event.key) && (event.preventDefault(), openFold(node));
  let left = 12;
  return h(
    'g.node.folded',
    { ...common, role: 'button', tabindex: 0, onclick: () => openFold(node), onkeydown },
    h('title', null, `${node.title}: ${plural(total(node.counts), 'task')}, ${countsText(node.counts)}`),
    h('rect.frame', { ...NODE, rx: 9, x: 4, y: 4 }),
    frame,
    mark,
    h('text.status', { x: 30, y: 20 }, fitted(countsText(node.counts), 11.5, INNER - 18)),
    h('text', { x: 12, y: 38 }, fitted(`${total(node.counts).toLocaleString()} × ${node.title}`, 13, INNER)),
    shares(node.counts).map(([each, share]) => h('rect.share', { 'data-tone': each, x: (left += share * INNER) - share * INNER, y: 44, width: share * INNER, height: 4 })),
  );
}

/** SVG has no ellipsis of its own. */
function fitted(text, size, width) {
  const key = `${size} ${text}`;
  if (fittedTexts.size > 2000) fittedTexts.clear();
  if (!fittedTexts.has(key)) {
    ruler.font = `500 ${size}px ${getComputedStyle(document.body).fontFamily}`;
    const letters = [...text].slice(0, 60);
    const fits = ruler.measureText(text).width <= width;
    while (!fits && ruler.measureText(`${letters.join('')}…`).width > width) letters.pop();
    fittedTexts.set(key, fits ? text : `${letters.join('').trimEnd()}…`);
  }
  return fittedTexts.get(key);
}
