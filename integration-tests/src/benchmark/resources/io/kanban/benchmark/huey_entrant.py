"""huey, answering the commands that Entrant.java describes."""

import sys
import time
from concurrent.futures import ThreadPoolExecutor

from huey import SqliteHuey

huey = SqliteHuey(filename=sys.argv[1], fsync=True, timeout=60)


@huey.task()
def job(result):
    return result


def cycle_until(deadline):
    cycles = 0
    while time.monotonic() < deadline:
        job("done")
        # huey deletes a task as it claims it; storing the result is its record of completion.
        huey.execute(huey.dequeue())
        cycles += 1
    return cycles


def cycle(threads, millis):
    with ThreadPoolExecutor(threads) as pool:
        return sum(pool.map(cycle_until, [time.monotonic() + millis / 1000] * threads))


def fill(count):
    job.map([None] * count)
    return count


def drain(millis):
    deadline = time.monotonic() + millis / 1000
    handled = 0
    while time.monotonic() < deadline and (task := huey.dequeue()):
        huey.execute(task)
        handled += 1
    return handled


print("ready", flush=True)
for line in sys.stdin:
    verb, *numbers = line.split()
    start = time.monotonic()
    count = {"cycle": cycle, "fill": fill, "drain": drain}[verb](*map(int, numbers))
    print(count, time.monotonic() - start, flush=True)
