// What the browser remembers between visits. Storage may be switched off; then it lasts as long as the page.

const fallback = new Map();

export function recall(name) {
  try {
    return fallback.get(name) ?? localStorage.getItem(`kanban.${name}`);
  } catch {
    return null;
  }
}

export function remember(name, value) {
  try {
    localStorage.setItem(`kanban.${name}`, value);
  } catch {
    fallback.set(name, value);
  }
}
