import { app } from './state.js';
import { announce, complain } from './toast.js';

const underWay = new Set();

/**
 * Makes a change, shows its outcome, and loads the page's data again. `refused` heads the message if it fails, and
 * also names the action: the same one is not begun again while it is under way. `done` is a text, or a function of
 * the answer. Resolves to whether the change was made.
 */
export async function act(refused, change, done) {
  if (underWay.has(refused)) return false;
  underWay.add(refused);
  try {
    const answer = await change();
    if (done) announce(typeof done === 'function' ? done(answer) : done);
    return true;
  } catch (error) {
    complain(refused, error);
    return false;
  } finally {
    underWay.delete(refused);
    app.refresh();
  }
}
