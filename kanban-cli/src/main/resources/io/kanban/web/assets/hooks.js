// The list of hooks, and the screen of one with its deliveries.

import { act } from './actions.js';
import { get, send } from './api.js';
import { actionsColumn, box, countColumn, nothing, pill, rowButton, table } from './boxes.js';
import { h } from './dom.js';
import { duration, plural, sentence, shellText } from './format.js';
import { confirm } from './forms.js';
import { KINDS, createHook, editHook } from './hook-form.js';
import { icon } from './icons.js';
import { when } from './parts.js';
import { app, go, link } from './state.js';
import { announce, complain } from './toast.js';
import { PAGE, factList, heading, loadPage, pageTurner, triggerLink, triggerPath } from './trigger-parts.js';

const DELIVERY_STATES = { done: 'Delivered', failed: 'Failed', running: 'Sending', ready: 'Waiting', todo: 'Waiting', cancelled: 'Cancelled' };
const pathOf = (...steps) => triggerPath('hook', ...steps);

export function loadHooks() {
  return get('/api/v1/hooks');
}

export async function loadHook(name) {
  const [hook, deliveries] = await Promise.all([get(pathOf(name)), loadPage(pathOf(name, 'deliveries'))]);
  return { hook, deliveries };
}

export function hookList(hooks) {
  const columns = [
    { head: 'Hook', cell: (hook) => [h('a', { href: triggerLink('hook', hook.name) }, hook.name), h('p.aside', null, matches(hook))] },
    { head: 'Delivers to', cell: (hook) => [h('span.target', null, target(hook)), hook.paused && pill('blocked', 'Paused'), problem(hook)] },
    countColumn('Pending', (hook) => hook.pending),
    countColumn('Failed', (hook) => hook.failed),
    actionsColumn(buttons),
  ];
  return box(
    'Hooks',
    h('button.small', { id: 'new-hook', onclick: createHook }, icon('plus'), 'New hook'),
    hooks.length ? table(columns, hooks, (hook) => hook.name) : nothing('A hook tells a URL, a command or a lane when a task or a batch ends, or needs a person.'),
  );
}

function matches({ on, lane, label }) {
  return [on.map((kind) => KINDS[kind] ?? kind).join(', '), lane && `in lane ${lane}`, label && `with the label ${label}`].filter(Boolean).join('; ');
}

function target({ url, to_lane: lane, command }) {
  return lane ? `lane ${lane}` : url ?? shellText(command);
}

function problem(hook) {
  return hook.problem && h('p.problem', null, sentence(`it ${hook.problem}`));
}

function buttons(hook) {
  const subject = `hook ${hook.name}`;
  return [
    rowButton('Test', subject, () => test(hook)),
    hook.paused ? rowButton('Resume', subject, () => resume(hook)) : rowButton('Pause', subject, () => pause(hook)),
  ];
}

async function test(hook) {
  const { name } = hook;
  const delivery = await confirm({ title: `Test ${name}`, subject: target(hook), says: 'It gets a delivery of the type test.', verb: 'Send a test', run: () => send('POST', pathOf(name, 'test')) });
  if (delivery?.last_error) complain('The test did not arrive', { message: `the attempt failed: ${delivery.last_error}` });
  else if (delivery) announce(delivery.status === 'done' ? 'The test arrived' : `The test is queued as #${delivery.id}`);
  app.refresh();
}

function pause({ name }) {
  act(`${name} was not paused`, () => send('POST', pathOf(name, 'pause')), `Paused ${name}`);
}

function resume(hook) {
  const says = 'It gets what is pending, and all that has matched during the pause.';
  confirm({ title: `Resume ${hook.name}`, subject: target(hook), says, verb: 'Resume', run: () => send('POST', pathOf(hook.name, 'resume')) }).then(app.refresh);
}

async function retryAll(hook) {
  const says = 'Every delivery that has failed, or waits for its next attempt, is made ready now.';
  const answer = await confirm({ title: `Retry the deliveries of ${hook.name}`, subject: target(hook), says, verb: 'Retry all', run: () => send('POST', pathOf(hook.name, 'retry')) });
  if (answer) announce(`Retrying ${answer.retried} ${answer.retried === 1 ? 'delivery' : 'deliveries'}`);
  app.refresh();
}

function retry(hook, { id, status, title }) {
  const says = status === 'done' ? 'This has arrived once. The receiver gets it again, under the same id.' : 'It is made ready now.';
  confirm({ title: `Send #${id} again`, subject: title, says, verb: 'Send again', run: () => send('POST', pathOf(hook.name, 'deliveries', id, 'retry')) }).then(app.refresh);
}

async function remove({ name, pending, to_lane: lane }) {
  const says = `This cannot be undone.${pending && !lane ? ` What is pending (${pending}) is cancelled.` : ''} Matches that have no delivery yet are dropped.`;
  if (await confirm({ title: `Remove ${name}`, says, verb: 'Remove', danger: true, run: () => send('DELETE', pathOf(name)) })) go({ hook: '', after: '' });
}

export function hookScreen({ hook, deliveries }) {
  const subject = `hook ${hook.name}`;
  const columns = [
    { head: 'Delivery', cell: (each) => h('a', { href: link({ task: each.id }), 'data-id': each.id }, h('span.id', null, `#${each.id}`), ' ', each.title.replace(`Hook ${hook.name}: `, '')) },
    { head: 'State', cell: deliveryState },
    { head: 'Created', cell: (each) => when(each.created_at) },
    actionsColumn((each) => !['ready', 'running'].includes(each.status) && rowButton(each.status === 'done' ? 'Send again' : 'Retry', `delivery ${each.id}`, () => retry(hook, each))),
  ];
  return [
    heading(hook.name, hook.paused && pill('blocked', 'Paused'), [
      buttons(hook),
      rowButton('Edit', subject, () => editHook(hook)),
      rowButton('Remove', subject, () => remove(hook)),
    ]),
    box('Definition', null, factList({
      Matches: matches(hook),
      'Delivers to': h('code.prose', null, target(hook)),
      Directory: hook.command && hook.cwd,
      'Signed with': hook.secret_file,
      Gathers: hook.gather_seconds && `One digest for ${duration(hook.gather_seconds, true)} of matches`,
      Problem: problem(hook),
    })),
    box(
      'Deliveries',
      [h('span', null, `${hook.pending} pending, ${hook.failed} failed`), hook.pending + hook.failed > 0 && rowButton('Retry all', `deliveries of ${hook.name}`, () => retryAll(hook))],
      deliveries.length ? table(columns, deliveries.slice(0, PAGE), (each) => each.id) : nothing('Nothing has matched yet.'),
      pageTurner(deliveries, (each) => each.id),
    ),
  ];
}

function deliveryState({ status, attempts, last_error: error }) {
  const retrying = status === 'todo' && attempts > 0;
  return [
    retrying ? pill('blocked', 'Will be retried') : pill(status, DELIVERY_STATES[status] ?? status),
    status !== 'done' && error && h('p.aside', null, attempts > 0 && `${plural(attempts, 'attempt')}: `, error),
  ];
}
