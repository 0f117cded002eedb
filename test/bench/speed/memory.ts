import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { freshQuestion, shop } from './data.js';
import { count, type Figure, times } from './figure.js';
import { openSite, personOn } from './site.js';

const threads = 1000;

type Held = ReturnType<typeof heldBy>;

/** Resident memory of the service and its child processes, read from Linux's /proc. */
export async function* memory(): AsyncIterable<Figure> {
  const site = await openSite(await shop());
  const ask = (at: number) => personOn(at % 2 ? site.slack : site.feishu).chart(freshQuestion());
  try {
    await ask(0);
    await ask(1);
    await sleep(5000);
    let peak = heldBy(site.pid);
    yield figureOf('Memory, idle with both bots, 5 s after an answer on each', peak, 400);

    const began = performance.now();
    const watch = setInterval(() => {
      const held = heldBy(site.pid);
      if (held.megabytes > peak.megabytes) peak = held;
    }, 100);
    await Promise.all(times(threads, ask)).finally(() => clearInterval(watch));
    const seconds = count((performance.now() - began) / 1000);
    yield figureOf(`Peak memory, ${count(threads)} threads asking for a chart at once (${seconds} s)`, peak, 800);
  } finally {
    await site.close();
  }
}

function figureOf(measure: string, { megabytes, summed, processes }: Held, limit: number): Figure {
  const figure = `${count(megabytes)} MB in ${processes} processes (${count(summed)} MB if the code they share counts in each)`;
  return { measure, figure, ratio: megabytes / limit, target: `< ${limit} MB`, met: megabytes < limit };
}

/** Every child maps the same Node and libsql files as its parent, and those pages are in memory once. */
function heldBy(pid: number) {
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g) ?? [];
  const statuses = [pid, ...children].map(statusOf);
  const field = (name: string) => statuses.map((text) => Number(text.match(`${name}:\\s+(\\d+)`)?.[1] ?? 0) / 1024);
  const sum = (name: string) => field(name).reduce((total, each) => total + each, 0);
  const megabytes = sum('RssAnon') + sum('RssShmem') + Math.max(...field('RssFile'));
  return { megabytes, summed: sum('VmRSS'), processes: statuses.length };
}

function statusOf(pid: number | string) {
  try {
    return readFileSync(`/proc/${pid}/status`, 'utf8');
  } catch {
    // It has just ended.
    return '';
  }
}
