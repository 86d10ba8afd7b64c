// The server words its refusals and reasons for the command line. The page has buttons and fields to offer instead.

const COMMAND_LINE = /`kanban |(?:^|[\s(`])--[a-z]|\b(?:GET|POST) \//;

/** Only whole phrases of the server's are replaced, since a message may also quote a user's text. */
const PHRASES = [
  [/(?<=\d \()todo(?=\)|, a subtask of)/g, 'to do'],
  [/Then `kanban unblock \d+` runs/, 'Then Unblock runs'],
  [/; `kanban cancel \d+` ends it/, '; moving it to Cancelled ends it'],
  [/`kanban edit \d+ --unset not_before` starts/, 'Clearing its Not before under Edit starts'],
  [/`kanban edit \d+ --workspace KIND` starts/, 'giving it another Workspace under Edit starts'],
  [/until `kanban signal` sends it/, 'until it is sent the signal'],
  [/: start `kanban dispatch`/, ': one must be started on a machine that can run it'],
  [/: `kanban why \d+` names it\./, '. Its panel names it.'],
  [/`kanban show \d+` lists them\./, 'Its panel lists them.'],
  [/Ask there: `kanban show \d+` names the host of each run\./, 'Open the board that is served on that host.'],
  [/, so this needs the token of its claim/, ', so its worker decides how it ends'],
  [/ ?An operator can add --force\./, ''],
  [/Add --force to run it again\./, 'Use Run again.'],
  [/Approve it without --merge\./, 'Approve it without merging.'],
  [/(merge into|name another) with --into\./, '$1.'],
  [/give the task --commit/, 'tick its “Commit what the worker leaves”'],
  [/A task with --workspace worktree/, 'A task whose Workspace is worktree'],
  [/cancel them with `kanban hook rm .+`/, 'remove the hook, which cancels them'],
  [/Run `kanban upgrade`\./, 'Whoever looks after the board must upgrade it.'],
  [/`import --map 'NAME=FIELD'`/, 'NAME=FIELD under Columns'],
  [/--map ('[^']*')/g, '$1 under Columns'],
  [/^--map\b/, 'Columns'],
  [/--encoding names another/, 'Encoding names another'],
  [/like --encoding (\S+)\./, 'like $1, under Encoding.'],
  [/give --format lines/, 'choose the format Lines'],
  [/--env (\S+=\S+)/, '$1 under Variables'],
];

/** By their codes, refusals whose own message is for a program. */
export const REFUSALS = { stale_version: 'the task has changed since you opened this, so nothing was done. Go back and look at it again' };

export function plainMessage(message) {
  return PHRASES.reduce((text, [phrase, instead]) => text.replace(phrase, instead), message);
}

/** A hint that still speaks of the command line is left out. */
export function plainHint(hint) {
  const plain = plainMessage(hint ?? '');
  return plain && !COMMAND_LINE.test(plain) ? plain : null;
}
