// Reads the patch that `git diff` writes.

const HUNK = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;
const KINDS = { '+': 'added', '-': 'removed' };
const ESCAPED = { a: 7, b: 8, t: 9, n: 10, v: 11, f: 12, r: 13 };

/**
 * The files of a patch. Each is { path, notes, added, removed, lines }, and each line { kind, text, before, after }.
 * The last two are its numbers in the old file and the new. A kind is added, removed, same, or note.
 */
export function parsePatch(patch) {
  const files = [];
  let file;
  let [before, after, leftBefore, leftAfter] = [0, 0, 0, 0];
  for (const row of patch.replace(/\n$/, '').split('\n')) {
    if (row.startsWith('\\')) {
      file.lines.push({ kind: 'note', text: row.slice(2) });
    } else if (leftBefore > 0 || leftAfter > 0) {
      // Counting the hunk's lines tells them from headers, whatever they start with.
      const line = { kind: KINDS[row[0]] ?? 'same', text: row.slice(1) };
      if (line.kind !== 'added') [line.before, leftBefore] = [before++, leftBefore - 1];
      if (line.kind !== 'removed') [line.after, leftAfter] = [after++, leftAfter - 1];
      if (line.kind !== 'same') file[line.kind]++;
      file.lines.push(line);
    } else if (row.startsWith('diff --git ')) {
      files.push((file = { path: pathInHeader(row), notes: [], added: 0, removed: 0, lines: [] }));
    } else if (HUNK.test(row)) {
      [before, leftBefore, after, leftAfter] = HUNK.exec(row).slice(1).map((count) => Number(count ?? 1));
      file.lines.push({ kind: 'note', text: row });
    } else if (file) {
      readHeader(file, row);
    }
  }
  files.forEach((each) => markChanges(each.lines));
  return files;
}

/** The header names the file twice. If the names differ, a later row gives the new one. */
function pathInHeader(row) {
  const both = row.slice('diff --git '.length);
  return unquoted(both.slice((both.length + 1) / 2)).slice('b/'.length);
}

function readHeader(file, row) {
  const [, name, value] = /^(rename from|rename to|copy from|copy to|new file mode|deleted file mode|new mode|Binary files) (.*)/s.exec(row) ?? [];
  if (name?.endsWith(' to')) file.path = unquoted(value);
  const special = { 100755: 'executable', 120000: 'symbolic link', 160000: 'submodule' }[value];
  const note = name && {
    'rename from': `renamed from ${unquoted(value)}`,
    'copy from': `copied from ${unquoted(value)}`,
    'new file mode': special ? `new ${special}` : 'new',
    'deleted file mode': 'deleted',
    'new mode': special ? `now ${special}` : 'no longer executable',
    'Binary files': 'binary',
  }[name];
  if (note) file.notes.push(note);
}

/** Git writes an unusual path as a string of C, with its bytes in octal. */
function unquoted(path) {
  if (!path.startsWith('"')) return path;
  const bytes = [...path.slice(1, -1).matchAll(/\\([0-7]{3})|\\(.)|[^\\]+/gs)].flatMap(([text, octal, letter]) =>
    (octal ? parseInt(octal, 8) : (ESCAPED[letter] ?? [...new TextEncoder().encode(letter ?? text)])));
  return new TextDecoder().decode(new Uint8Array(bytes));
}

/** Where as many lines were added as removed, gives each the `change` that differs from its counterpart. */
function markChanges(lines) {
  const endOf = (kind, from) => {
    let end = from;
    while (lines[end]?.kind === kind) end++;
    return end;
  };
  for (let start = 0; start < lines.length; ) {
    const middle = endOf('removed', start);
    const end = endOf('added', middle);
    if (middle - start === end - middle) lines.slice(start, middle).forEach((line, index) => markPair(line, lines[middle + index]));
    start = Math.max(end, start + 1);
  }
}

function markPair(...pair) {
  const [old, now] = pair.map((line) => line.text.match(/[\p{L}\p{M}\p{N}_]+|./gsu) ?? []);
  const shorter = Math.min(old.length, now.length);
  let [head, tail] = [0, 0];
  while (head < shorter && old[head] === now[head]) head++;
  while (head + tail < shorter && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  const [start, end] = [old.slice(0, head).join('').length, old.slice(old.length - tail).join('').length];
  if (head + tail > 0) pair.forEach((line) => (line.change = [start, line.text.length - end]));
}
