// What was typed and not sent. It lasts as long as the tab, through reloads too.

const ITEM = 'kanban.drafts';
const drafts = new Map(stored());

function stored() {
  try {
    return JSON.parse(sessionStorage.getItem(ITEM));
  } catch {
    return null;
  }
}

export function draftOf(name) {
  return drafts.get(name);
}

/** An empty value drops the draft. */
export function keepDraft(name, value) {
  if (value) drafts.set(name, value);
  else drafts.delete(name);
  try {
    sessionStorage.setItem(ITEM, JSON.stringify([...drafts]));
  } catch {
    // Storage is off or full, so the draft lasts only as long as the page.
  }
}
