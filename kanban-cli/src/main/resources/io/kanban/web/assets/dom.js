// A small virtual DOM. Strings only ever become text nodes, so users' text cannot become markup, and patching in
// place keeps focus, scroll positions, selections and half-typed input through a live update.

const SVG = 'http://www.w3.org/2000/svg';
const shown = new WeakMap();
/** While this is set, the rows of `region` up to `place` stay where they are. */
let hold = null;

/** Describes an element: h('a.button.small', { href }, 'text', ...children). Null and false children are left out. */
export function h(selector, props, ...children) {
  const [tag, ...classes] = selector.split('.');
  const { key, class: extra, ...rest } = props ?? {};
  const names = [...classes, extra].filter(Boolean).join(' ');
  return { tag, key: key ?? selector, isRow: key != null, props: names ? { ...rest, class: names } : rest, children };
}

/** Makes the parent's children match the descriptions. Elements are matched by key, else by selector and order. */
export function render(parent, ...children) {
  const wanted = children
    .flat(Infinity)
    .filter((child) => child != null && child !== false && child !== '')
    .map((child) => (typeof child === 'object' ? child : { key: '#text', text: String(child) }));
  const spare = Map.groupBy([...parent.childNodes], (node) => shown.get(node)?.key);
  let pairs = wanted.map((view) => [spare.get(view.key)?.shift() ?? create(parent, view), view]);
  if (isHeld(parent)) pairs = heldInPlace(parent, pairs);
  const staying = new Set(pairs.map(([node]) => node));
  [...parent.childNodes].filter((node) => !staying.has(node)).forEach((node) => node.remove());
  let next = parent.firstChild;
  for (const [node, view] of pairs) {
    // Moving a node takes the focus and the selection out of it, so the others go round it.
    if (next !== node && node.parentNode === parent && isInUse(node)) {
      while (next !== node) {
        next = next.nextSibling;
        parent.appendChild(next.previousSibling);
      }
    }
    if (next !== node) parent.insertBefore(node, next);
    next = node.nextSibling;
    if (node.nodeType === Node.ELEMENT_NODE && node.hasAttribute('data-gone') === Boolean(view)) node.toggleAttribute('data-gone', !view);
    if (view) patch(node, view);
  }
}

function isInUse(node) {
  return node.contains(document.activeElement) || node.contains(getSelection().anchorNode);
}

/** Runs `draw`, while the rows up to `place` stay as they are in the `data-steady` element around it. */
export function holdRows(place, draw) {
  hold = place && { place, region: place.closest('[data-steady]'), behind: false };
  try {
    draw();
    document.querySelector('[data-held]')?.removeAttribute('data-held');
    if (hold?.behind) hold.region.setAttribute('data-held', '');
  } finally {
    hold = null;
  }
}

/** Whether the node comes before the held place, or contains it. */
function isHeld(node) {
  return hold?.region.contains(node) && Boolean(hold.place.compareDocumentPosition(node) & Node.DOCUMENT_POSITION_PRECEDING);
}

/** A row that is gone stays, without a description. A new one waits, unless it can go after the held place. */
function heldInPlace(parent, pairs) {
  const views = new Map(pairs);
  const fixed = [...parent.childNodes].filter((node) => (node === hold.place || isHeld(node)) && (views.has(node) || shown.get(node)?.isRow));
  if (![...fixed.map((node) => shown.get(node)), ...views.values()].some((view) => view.isRow)) return pairs;
  const isFixed = new Set(fixed);
  const others = pairs.filter(([node, view]) => !isFixed.has(node) && (parent.contains(hold.place) || !view.isRow));
  const held = [...fixed.map((node) => [node, views.get(node)]), ...others];
  hold.behind ||= held.length !== pairs.length || held.some(([node], index) => node !== pairs[index][0]);
  return held;
}

function create(parent, view) {
  if (!view.tag) return document.createTextNode('');
  const drawn = view.tag === 'svg' || parent.namespaceURI === SVG;
  return drawn ? document.createElementNS(SVG, view.tag) : document.createElement(view.tag);
}

function patch(node, view) {
  const before = shown.get(node);
  // A view that keeps a large description, such as a diff's, pays nothing for drawing it again.
  if (before === view) return;
  shown.set(node, view);
  if (!view.tag) {
    if (before?.text === view.text) return;
    // Appending keeps a selection in the text.
    if (view.text.startsWith(node.data)) node.appendData(view.text.slice(node.length));
    else node.data = view.text;
    return;
  }
  render(node, view.children);
  const old = before?.props ?? {};
  for (const name of Object.keys({ ...old, ...view.props })) {
    if (old[name] !== view.props[name]) assign(node, name, view.props[name]);
  }
  view.props.drawn?.(node);
}

function assign(node, name, value) {
  if (name === 'drawn') return;
  if (name.startsWith('on') || name === 'checked') node[name] = value ?? null;
  else if (name === 'value') node.value = value ?? '';
  // The content security policy forbids the style attribute, but not the style object.
  else if (name === 'style') node.style.cssText = value ?? '';
  else if (value == null || (value === false && !name.startsWith('aria-'))) node.removeAttribute(name);
  else node.setAttribute(name, value === true && !name.startsWith('aria-') ? '' : value);
}
