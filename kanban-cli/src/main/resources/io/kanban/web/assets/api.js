import { recall, remember } from './storage.js';
import { REFUSALS, plainHint, plainMessage } from './words.js';

// The token is kept in storage that only this origin can read. A cookie would also go to other ports of this host.
const given = new URLSearchParams(location.search).get('token');
if (given) {
  remember('token', given);
  history.replaceState(null, '', location.pathname + location.hash);
}

/** An answer that is not a success, or no answer: then the status is 0. */
export class Refusal extends Error {
  constructor(status, { code, message, hint }) {
    const own = REFUSALS[code];
    super(own ?? plainMessage(message));
    Object.assign(this, { status, code, hint: own ? null : plainHint(hint) });
  }
}

export async function request(method, path, { headers, ...options } = {}) {
  let response;
  try {
    const authorization = `Bearer ${recall('token') ?? ''}`;
    response = await fetch(path, { method, headers: { authorization, ...headers }, ...options });
  } catch {
    const hint = method === 'GET' ? null : 'The change may have been made: look before you repeat it.';
    throw new Refusal(0, { code: 'no_answer', message: 'the server did not answer', hint });
  }
  if (response.ok) return response;
  const body = await response.json().catch(() => null);
  throw new Refusal(response.status, body?.error ?? { code: 'http', message: `the server answered ${response.status}` });
}

/** A query string of the parameters that have a value. An array repeats its name. */
export function query(parameters) {
  const pairs = Object.entries(parameters)
    .flatMap(([name, value]) => [value].flat().map((each) => [name, each]))
    .filter(([, value]) => value != null && value !== '');
  return pairs.length ? `?${new URLSearchParams(pairs)}` : '';
}

export async function get(path, parameters = {}) {
  return (await request('GET', path + query(parameters))).json();
}

export async function send(method, path, body = {}) {
  const headers = { 'content-type': 'application/json' };
  return (await request(method, path, { headers, body: JSON.stringify(body) })).json();
}

export function taskPath(id, ...rest) {
  return `/api/v1/tasks/${[id, ...rest].map(encodeURIComponent).join('/')}`;
}

export async function download(path, name) {
  const url = URL.createObjectURL(await (await request('GET', path)).blob());
  Object.assign(document.createElement('a'), { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}
