// plainjob, answering the commands that Entrant.java describes.
import { once } from "node:events";
import { createInterface } from "node:readline";
import { Worker, isMainThread, parentPort, workerData } from "node:worker_threads";
import Database from "better-sqlite3";
import { better, defineQueue } from "plainjob";

const file = isMainThread ? process.argv[2] : workerData;
const database = new Database(file);
// Its own log goes to stdout, which is for the answers.
const logger = { error: console.error, warn: console.error, info() {}, debug() {} };
const queue = defineQueue({ connection: better(database), logger });
// defineQueue chooses NORMAL, which loses commits when the power fails.
database.pragma("synchronous = FULL");
database.pragma("busy_timeout = 60000");

function finishOne() {
  const claimed = queue.getAndMarkJobAsProcessing("job");
  if (claimed) queue.markJobAsDone(queue.getJobById(claimed.id).id);
  return Boolean(claimed);
}

function cycleUntil(deadline) {
  let cycles = 0;
  for (; Date.now() < deadline; cycles++) {
    queue.add("job", {});
    while (!finishOne());
  }
  return cycles;
}

const threads = [];
const commands = {
  async cycle(count, millis) {
    while (threads.length < count) {
      threads.push(new Worker(new URL(import.meta.url), { workerData: file }));
      await once(threads.at(-1), "message");
    }
    const deadline = Date.now() + millis;
    const answers = threads.slice(0, count).map((thread) => {
      thread.postMessage(deadline);
      return once(thread, "message");
    });
    return (await Promise.all(answers)).reduce((sum, [cycles]) => sum + cycles, 0);
  },
  fill: (count) => queue.addMany("job", Array(count).fill({})).ids.length,
  drain(millis) {
    const deadline = Date.now() + millis;
    let handled = 0;
    while (Date.now() < deadline && finishOne()) handled++;
    return handled;
  },
};

if (isMainThread) {
  console.log("ready");
  for await (const line of createInterface({ input: process.stdin })) {
    const [verb, ...numbers] = line.split(" ");
    const start = performance.now();
    const count = await commands[verb](...numbers.map(Number));
    console.log(`${count} ${(performance.now() - start) / 1000}`);
  }
  process.exit();
} else {
  parentPort.on("message", (deadline) => parentPort.postMessage(cycleUntil(deadline)));
  parentPort.postMessage("ready");
}
