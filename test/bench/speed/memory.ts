import { execFile } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { freshQuestion, shop } from './data.js';
import { count, type Figure, times } from './figure.js';
import { openSite, personOn } from './site.js';

const threads = 1000;

/** Resident memory, summed, so that pages which the processes share are counted for each. */
export async function* memory(): AsyncIterable<Figure> {
  const site = await openSite(await shop());
  const ask = (at: number) => personOn(at % 2 ? site.slack : site.feishu).chart(freshQuestion());
  try {
    await ask(0);
    await ask(1);
    await sleep(5000);
    yield figureOf('Memory, idle with both bots after an answer on each', await megabytesOf(site.pid), 400);

    let [peak, busy] = [0, true];
    const began = performance.now();
    const answering = Promise.all(times(threads, ask)).finally(() => (busy = false));
    for (; busy; await Promise.race([answering, sleep(500)])) peak = Math.max(peak, await megabytesOf(site.pid));
    await answering;
    const seconds = count((performance.now() - began) / 1000);
    yield figureOf(`Peak memory, ${count(threads)} threads asking for a chart at once (${seconds} s)`, peak, 800);
  } finally {
    await site.close();
  }
}

function figureOf(measure: string, megabytes: number, limit: number): Figure {
  const figure = `${count(megabytes)} MB with child processes`;
  return { measure, figure, ratio: megabytes / limit, target: `< ${limit} MB`, met: megabytes < limit };
}

async function megabytesOf(root: number) {
  const { stdout } = await promisify(execFile)('ps', ['-A', '-o', 'pid=,ppid=,rss=']);
  const processes = stdout.split('\n').map((line) => line.trim().split(/\s+/).map(Number));
  const under = (parent: number): number =>
    processes.reduce((sum, [pid, ppid, rss]) => sum + (pid === parent ? rss : ppid === parent ? under(pid) : 0), 0);
  return under(root) / 1024;
}
