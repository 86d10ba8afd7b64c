import { request } from './api.js';

// The server writes at least every ten seconds, so a longer silence is a dead connection.
const SILENCE_MS = 30_000;

/**
 * Follows the event stream from an id, resuming after each break where it left off. EventSource cannot send the
 * token in a header, so this reads the stream itself. Returns a function that stops it.
 */
export function follow(lastId, { onChange, onConnection }) {
  let stopped = false;
  let connection;
  let pause = 0;

  async function listen() {
    connection = new AbortController();
    const headers = { 'last-event-id': String(lastId) };
    const response = await request('GET', '/api/v1/events/stream', { headers, signal: connection.signal });
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    pause = 0;
    onConnection('live');
    onChange();
    for (let pending = ''; ; ) {
      const watchdog = setTimeout(() => connection.abort(), SILENCE_MS);
      const { value, done } = await reader.read().finally(() => clearTimeout(watchdog));
      if (done) return;
      const messages = (pending + value).split('\n\n');
      pending = messages.pop();
      const newest = messages.findLast((message) => message.startsWith('id: '));
      if (newest) {
        lastId = /^id: (\d+)/.exec(newest)[1];
        onChange();
      }
    }
  }

  (async () => {
    while (!stopped) {
      const failure = await listen().catch((error) => error);
      if (stopped) return;
      onConnection(failure?.status === 401 ? 'locked' : 'offline');
      pause = Math.min(pause * 2 + 250, 5000);
      await new Promise((resolve) => setTimeout(resolve, pause));
    }
  })();

  return () => {
    stopped = true;
    connection?.abort();
  };
}
