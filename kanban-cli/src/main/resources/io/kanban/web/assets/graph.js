import { get } from './api.js';
import { h } from './dom.js';
import { STATUSES, number } from './format.js';
import { iconPath } from './icons.js';
import { NODE, layOut } from './layout.js';
import { empty, iconButton } from './parts.js';
import { app, filtered, filters, link, state } from './state.js';

const MARGIN = 28;
const ruler = document.createElement('canvas').getContext('2d');
/** Null fits the graph to the window, as far as it stays legible. */
let zoom = null;
let pointedAt = null;
let laidOut = {};
let centred = null;

export const graph = {
  load() {
    return get('/page/graph', { ...filters(), around: state.route.around });
  },

  draw({ nodes, edges, complete }) {
    if (!nodes.length) {
      const title = filtered() || !complete ? 'No dependencies among these tasks' : 'No task depends on another';
      return empty('graph', title, 'Make one task wait for another, and the plan is drawn here.', h('pre.code', null, 'kanban create "Deploy" --after 1'));
    }
    const ids = nodes.map((node) => node.id);
    const shape = JSON.stringify([ids, edges]);
    if (laidOut.shape !== shape) laidOut = { shape, titles: new Map(), ...layOut(ids, edges) };
    const [width, height] = [laidOut.width + 2 * MARGIN, laidOut.height + 2 * MARGIN];
    const scale = zoom ?? Math.min(1.1, Math.max(0.7, (innerWidth - 40) / width));
    const marked = pointedAt ?? Number(state.route.task || state.route.around);
    return [
      h(
        'div.canvas',
        { onpointermove: pan, drawn: centreOnce },
        h(
          'svg.graph',
          { viewBox: `${-MARGIN} ${-MARGIN} ${width} ${height}`, width: width * scale, height: height * scale },
          edges.map((edge, index) => arrow(edge, laidOut.lines[index], marked)),
          nodes.map((task) => box(task, laidOut.corners.get(task.id), marked)),
        ),
      ),
      toolbar(scale, nodes.length, complete),
    ];
  },
};

function centreOnce(canvas) {
  const node = canvas.querySelector(`[data-id="${CSS.escape(state.route.around)}"]`);
  if (node !== centred) node?.scrollIntoView({ block: 'center', inline: 'center' });
  centred = node;
}

function pan(event) {
  if (event.buttons === 1 && event.pointerType === 'mouse') event.currentTarget.scrollBy(-event.movementX, -event.movementY);
}

function toolbar(scale, count, complete) {
  const zoomBy = (factor) => () => {
    zoom = Math.min(2, Math.max(0.15, scale * factor));
    app.draw();
  };
  return h(
    'div.toolbar',
    null,
    !complete && h('span.note', null, `Only ${number(count)} tasks are drawn. Filter, or start from one task.`),
    state.route.around && h('a', { href: link({ around: '' }) }, `Around #${state.route.around}: show all`),
    h('span.legend.wide-only', null, h('i'), 'must be done', h('i.any'), 'any outcome'),
    iconButton('minus', 'Zoom out', zoomBy(0.8)),
    iconButton('plus', 'Zoom in', zoomBy(1.25)),
  );
}

function arrow({ parent, child, any }, points, marked) {
  const curves = points.slice(1).map(([x, y], index) => {
    const [fromX, fromY] = points[index];
    return `C${(fromX + x) / 2} ${fromY} ${(fromX + x) / 2} ${y} ${x} ${y}`;
  });
  const [x, y] = points.at(-1);
  return h(
    'g.edge',
    { key: `${parent}>${child}`, class: (parent === marked || child === marked) && 'marked' },
    h('path', { class: any ? 'any' : 'needed', d: `M${points[0].join(' ')}${curves.join('')}` }),
    h('path.head', { d: `M${x} ${y}l-7 -4v8z` }),
  );
}

function box(task, [x, y], marked) {
  const point = (id) => () => {
    pointedAt = id;
    app.draw();
  };
  return h(
    'a.node',
    {
      key: task.id,
      href: link({ task: task.id }),
      class: task.id === marked && 'marked',
      'data-id': task.id,
      'data-tone': task.status,
      transform: `translate(${x} ${y})`,
      onpointerenter: point(task.id),
      onpointerleave: point(null),
    },
    h('title', null, task.title),
    h('rect', { ...NODE, rx: 9 }),
    h('path.icon', { d: iconPath(task.status), transform: 'translate(11 9) scale(.875)' }),
    h('text.status', { x: 30, y: 20 }, STATUSES[task.status].name),
    h('text.id', { x: NODE.width - 12, y: 20 }, `#${task.id}`),
    h('text', { x: 12, y: 41 }, fittedTitle(task.title)),
  );
}

function fittedTitle(title) {
  if (!laidOut.titles.has(title)) laidOut.titles.set(title, fitted(title, NODE.width - 24));
  return laidOut.titles.get(title);
}

/** SVG has no ellipsis of its own. */
function fitted(text, width) {
  ruler.font = `500 13px ${getComputedStyle(document.body).fontFamily}`;
  if (ruler.measureText(text).width <= width) return text;
  const letters = [...text].slice(0, 60);
  while (ruler.measureText(`${letters.join('')}…`).width > width) letters.pop();
  return `${letters.join('').trimEnd()}…`;
}
