// Places a dependency graph from left to right: each task stands in a column after all of its parents.

export const NODE = { width: 208, height: 54 };
const GAP = { x: 60, y: 18, groups: 36 };
const LANE_HEIGHT = 6;
// With more edges than this, steering each around the tasks would freeze the page, and help nobody.
const MOST_ROUTED = 600;

/** Returns each id's top left corner, each edge's points, and the size of the whole. */
export function layOut(ids, edges) {
  const nodes = new Map(ids.map((id) => [id, slot(0, NODE.height)]));
  const byChild = Map.groupBy(edges, (edge) => edge.child);
  const byParent = Map.groupBy(edges, (edge) => edge.parent);
  const ranks = new Map();
  // The server sends a few hundred nodes at most, which bounds the depth.
  const rank = (id) => {
    if (!ranks.has(id)) {
      ranks.set(id, 0);
      ranks.set(id, Math.max(0, ...(byChild.get(id) ?? []).map((edge) => rank(edge.parent) + 1)));
    }
    return ranks.get(id);
  };
  for (const [id, node] of nodes) {
    const first = !byChild.has(id) && byParent.has(id);
    node.rank = first ? Math.min(...byParent.get(id).map((edge) => rank(edge.child))) - 1 : rank(id);
  }
  const routes = edges.map((edge) => route(nodes.get(edge.parent), nodes.get(edge.child), edges.length <= MOST_ROUTED));
  let top = 0;
  for (const group of groups(nodes.values())) top = arrange(group, top) + GAP.groups;

  const left = (node) => node.rank * (NODE.width + GAP.x);
  const through = (node) => [[left(node), node.y], [left(node) + NODE.width, node.y]];
  return {
    corners: new Map([...nodes].map(([id, node]) => [id, [left(node), node.y - NODE.height / 2]])),
    lines: routes.map((slots) => slots.flatMap(through).slice(1, -1)),
    width: Math.max(...[...nodes.values()].map(left)) + NODE.width,
    height: top - GAP.groups,
  };
}

function slot(rank, height) {
  return { rank, height, y: 0, before: [], after: [] };
}

/** An edge takes a thin slot in each column that it crosses, so that it never runs behind a task. */
function route(parent, child, steered) {
  const slots = [parent];
  for (let rank = parent.rank + 1; steered && rank < child.rank; rank++) slots.push(slot(rank, LANE_HEIGHT));
  slots.push(child);
  for (let i = 1; i < slots.length; i++) {
    slots[i - 1].after.push(slots[i]);
    slots[i].before.push(slots[i - 1]);
  }
  return slots;
}

/** The connected parts, the largest first. */
function groups(nodes) {
  const seen = new Set();
  const found = [];
  for (const start of nodes) {
    if (seen.has(start)) continue;
    const group = new Set([start]);
    for (const node of group) {
      seen.add(node);
      [...node.before, ...node.after].forEach((next) => group.add(next));
    }
    found.push([...group]);
  }
  return found.sort((a, b) => b.length - a.length);
}

/** Sweeps to and fro, pulling each slot level with its neighbours. Returns the group's lower edge. */
function arrange(group, top) {
  const columns = [...Map.groupBy(group, (node) => node.rank)].sort(([a], [b]) => a - b).map(([, column]) => column);
  columns.forEach((column) => level(column, 'before'));
  for (let sweep = 0; sweep < 4; sweep++) {
    columns.toReversed().forEach((column) => level(column, 'after'));
    columns.forEach((column) => level(column, 'before'));
  }
  const shift = top - group.reduce((least, node) => Math.min(least, node.y - node.height / 2), Infinity);
  group.forEach((node) => (node.y += shift));
  return group.reduce((most, node) => Math.max(most, node.y + node.height / 2), top);
}

function level(column, side) {
  const mean = (values) => values.reduce((total, value) => total + value, 0) / values.length;
  const wishes = new Map(column.map((node) => [node, node[side].length ? mean(node[side].map((other) => other.y)) : node.y]));
  column.sort((a, b) => wishes.get(a) - wishes.get(b));
  let free = -Infinity;
  for (const node of column) {
    node.y = Math.max(wishes.get(node), free + node.height / 2);
    free = node.y + node.height / 2 + GAP.y;
  }
  const pushed = mean(column.map((node) => node.y - wishes.get(node)));
  column.forEach((node) => (node.y -= pushed));
}
