// A small virtual DOM. Strings only ever become text nodes, so users' text cannot become markup, and patching in
// place keeps focus, scroll positions, selections and half-typed input through a live update.

const SVG = 'http://www.w3.org/2000/svg';
const shown = new WeakMap();

/** Describes an element: h('a.button.small', { href }, 'text', ...children). Null and false children are left out. */
export function h(selector, props, ...children) {
  const [tag, ...classes] = selector.split('.');
  const { key, class: extra, ...rest } = props ?? {};
  const names = [...classes, extra].filter(Boolean).join(' ');
  return { tag, key: key ?? selector, props: names ? { ...rest, class: names } : rest, children };
}

/** Makes the parent's children match the descriptions. Elements are matched by key, else by selector and order. */
export function render(parent, ...children) {
  const wanted = children
    .flat(Infinity)
    .filter((child) => child != null && child !== false && child !== '')
    .map((child) => (typeof child === 'object' ? child : { key: '#text', text: String(child) }));
  const spare = Map.groupBy([...parent.childNodes], (node) => shown.get(node)?.key);
  const nodes = wanted.map((view) => spare.get(view.key)?.shift() ?? create(parent, view));
  [...spare.values()].flat().forEach((node) => node.remove());
  nodes.forEach((node, index) => {
    if (parent.childNodes[index] !== node) parent.insertBefore(node, parent.childNodes[index] ?? null);
    patch(node, wanted[index]);
  });
}

function create(parent, view) {
  if (!view.tag) return document.createTextNode('');
  const drawn = view.tag === 'svg' || parent.namespaceURI === SVG;
  return drawn ? document.createElementNS(SVG, view.tag) : document.createElement(view.tag);
}

function patch(node, view) {
  const before = shown.get(node);
  shown.set(node, view);
  if (!view.tag) {
    if (before?.text !== view.text) node.data = view.text;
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
