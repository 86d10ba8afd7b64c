// The Graph view: the unfinished work, opened on what holds it up.

import { get } from './api.js';
import { h } from './dom.js';
import { STATUSES } from './format.js';
import { arrow, nodeBox } from './graphparts.js';
import { holdsText } from './holders.js';
import { NODE, layOut } from './layout.js';
import { empty, iconButton, taskLink } from './parts.js';
import { app, filtered, filters, link, state } from './state.js';
import { Viewport } from './viewport.js';

const viewport = new Viewport();
/** The nodes and edges that are drawn, and their places. */
let drawing = null;
let opened = null;
let pointedAt = null;

const subject = () => JSON.stringify([filters(), state.route.around]);
const middleOf = (name, { corners } = drawing) => [corners.get(name)[0] + NODE.width / 2, corners.get(name)[1] + NODE.height / 2];
const nodeFor = (id) => drawing.nodes.find((node) => node.stands_for.includes(Number(id)) || node.name === String(id))?.name;

export const graph = {
  async load() {
    const asked = subject();
    return { ...(await get('/api/v1/graph', { ...filters(), around: state.route.around })), subject: asked };
  },

  draw(data) {
    if (!data.nodes.length) {
      drawing = null;
      const title = filtered() || !data.complete ? 'No dependencies among these tasks' : 'No task depends on another';
      return empty('graph', title, 'Make one task wait for another, and the plan is drawn here.', h('pre.code', null, 'kanban create "Deploy" --after 1'));
    }
    update(data);
    const holding = new Set(data.holders.map((holder) => nodeFor(holder.id)));
    const marked = pointedAt ?? nodeFor(state.route.task || state.route.around);
    const box = (node) => nodeBox(node, drawing.corners.get(node.name), {
      class: [node.name === marked && 'marked', holding.has(node.name) && 'holding', !node.matches && 'outside'].filter(Boolean).join(' '),
      onpointerenter: (event) => point(event.pointerType === 'touch' ? null : node.name),
      onpointerleave: () => point(null),
      drawn: (element) => element.addEventListener('focus', reveal),
    });
    return [
      holderStrip(data.holders),
      h(
        'div.canvas',
        { ...viewport.props, tabindex: 0, role: 'group', 'aria-label': 'Dependencies. Arrows move, plus and minus zoom, and 0 fits.', drawn: (canvas) => show(canvas, data) },
        h('svg.graph', null, h('g', null, drawing.edges.map((edge, index) => arrow(edge, drawing.lines[index], marked)), drawing.nodes.map(box))),
      ),
      toolbar(data),
    ];
  },
};

/** While a node is pointed at, only the statuses change. A new layout keeps the node nearest the middle in its place. */
function update({ nodes, edges, subject: about }) {
  const shape = JSON.stringify([nodes.map((node) => node.name), edges]);
  const before = drawing?.about === about && opened?.isConnected ? drawing : null;
  if (before && (before.shape === shape || pointedAt)) {
    const fresh = new Map(nodes.map((node) => [node.name, node]));
    drawing.nodes = before.nodes.map((node) => fresh.get(node.name) ?? node);
    return;
  }
  drawing = { about, shape, nodes, edges, ...layOut(nodes.map((node) => node.name), edges) };
  pointedAt = null;
  const remoteness = (name) => viewport.remoteness(middleOf(name, before));
  const [anchor] = nodes.map((node) => node.name).filter((name) => before?.corners.has(name)).sort((a, b) => remoteness(a) - remoteness(b));
  if (anchor) viewport.follow(middleOf(anchor, before), middleOf(anchor));
  else opened = null;
}

function show(canvas, { holders }) {
  viewport.attach(canvas, drawing);
  if (opened === canvas) return;
  opened = canvas;
  viewport.open(middleOf(nodeFor(state.route.around) ?? nodeFor(holders[0]?.id) ?? drawing.nodes.at(-1).name));
}

function point(name) {
  pointedAt = name;
  app.draw();
}

function reveal({ currentTarget: node }) {
  const middle = middleOf(node.dataset.node);
  if (node.matches(':focus-visible') && viewport.remoteness(middle) > 0.8) viewport.centre(middle, true);
}

function holderStrip(holders) {
  const goTo = (holder) => () => {
    // The panel that the link opens decides where the middle is.
    addEventListener('hashchange', () => centreOn(holder), { once: true, signal: AbortSignal.timeout(500) });
    centreOn(holder);
  };
  const item = (holder) => h(
    'li',
    { key: holder.id, 'data-tone': holder.status, onclick: goTo(holder) },
    taskLink(holder),
    h('span.aside', null, [STATUSES[holder.status].name, holdsText(holder)].filter(Boolean).join(' · ')),
  );
  return h(
    'section.holding-up',
    { 'aria-label': 'What holds the work up' },
    h('h2', null, holders.length ? 'Held up by' : 'No task here is held up by another'),
    h('ul', { 'data-steady': true }, holders.map(item)),
  );
}

function centreOn(holder) {
  const name = drawing && nodeFor(holder.id);
  if (name) viewport.centre(middleOf(name), true);
}

function toolbar({ complete }) {
  return h(
    'div.toolbar',
    { 'data-repeats': true },
    iconButton('minus', 'Zoom out', () => viewport.zoom(0.8)),
    iconButton('plus', 'Zoom in', () => viewport.zoom(1.25)),
    h('button.link', { id: 'fit', title: 'Show the whole graph (0)', onclick: () => viewport.fit() }, 'Fit'),
    h('span.legend.wide-only', null, h('i'), 'must be done', h('i.any'), 'any outcome', h('i.spawn'), 'subtasks'),
    state.route.around && h('a', { href: link({ around: '' }) }, `Around #${state.route.around}: show all`),
    !complete && h('span.note', null, 'Only a part is drawn. Filter, or start from one task.'),
  );
}
