// npm run bench:faults -- [RUN…] [--scale 0.1] [--seed 7]
import { cpus, loadavg } from 'node:os';
import { inspect, parseArgs } from 'node:util';
import { crowd, marathon } from './faults/crowd.js';
import { oversize } from './faults/oversize.js';
import { storm } from './faults/storm.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { scale: { type: 'string', default: '1' }, seed: { type: 'string', default: '1' } },
});
const seed = Number(values.seed);
const scaled = (count: number) => Math.ceil(count * Number(values.scale));

const runs: Record<string, () => Promise<object>> = {
  workers: () => storm({ questions: scaled(2000), workers: 3, kills: scaled(24), seed }),
  single: () => storm({ questions: scaled(2000), workers: 0, kills: scaled(8), seed }),
  limits: () => storm({ questions: scaled(400), workers: 3, kills: 0, seed, paced: true }),
  crowd: () => crowd({ threads: scaled(1000), overMs: scaled(5000), workers: 0 }),
  burst: () => crowd({ threads: scaled(1000), overMs: 0, workers: 0 }),
  'crowd-mysql': () => crowd({ threads: scaled(1000), overMs: scaled(5000), workers: 3 }),
  memory: () => marathon({ questions: 10 * scaled(2000) }),
  oversize,
};
const mustBeNone = [
  'lost',
  'answeredTwice',
  'outOfOrder',
  'approvalsRunTwice',
  'notAcknowledgedIn3s',
  'unstated',
  'crashes',
];

console.log(`${cpus().length} cores, Node ${process.version}, seed ${seed}`);
for (const name of positionals.length > 0 ? positionals : Object.keys(runs)) {
  if (!runs[name]) throw new Error(`There is no run "${name}". There are: ${Object.keys(runs).join(', ')}.`);
  const found: Record<string, unknown> = { ...(await runs[name]()), loadAverage: Number(loadavg()[0].toFixed(1)) };
  const failed = mustBeNone.filter((key) => !['', '0'].includes(String(found[key] ?? '')));
  console.log(
    `\n${name}: ${failed.length > 0 ? `FAILED (${failed})` : 'passed'}`,
    inspect(found, { depth: 3, breakLength: 140 }),
  );
  if (failed.length > 0) process.exitCode = 1;
}
// Approvers may still be pressing buttons of a bot that has gone.
process.exit();
