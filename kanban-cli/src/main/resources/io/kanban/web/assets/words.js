// The server words its refusals for the command line. The page has no options or commands to offer.

const COMMAND_LINE = /`kanban |(?:^|[\s(`])--[a-z]|\b(?:GET|POST) \//;

/** A message without its clauses that speak of the command line. */
export function plainMessage(message) {
  return message.split(/(?=; )/).filter((clause, index) => index === 0 || !COMMAND_LINE.test(clause)).join('');
}

export function plainHint(code, hint) {
  return hint && !COMMAND_LINE.test(hint) ? hint : null;
}
