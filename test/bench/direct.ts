// How many questions the direct matcher answers, how many wrongly, and how fast.
// npx tsx test/bench/direct.ts [shop] [chinook] [sakila] [--list]
import { runSet, type SetName } from '../matcher/questions/sets/run-set.js';

const named = process.argv.slice(2).filter((argument) => !argument.startsWith('--')) as SetName[];
const rows = [];
for (const set of named.length > 0 ? named : (['shop', 'chinook', 'sakila'] as const)) {
  const verdicts = await runSet(set);
  const plain = verdicts.filter((each) => each.plain);
  const direct = plain.filter(({ verdict }) => verdict === 'right').length;
  const times = verdicts.map(({ ms }) => ms).sort((a, b) => a - b);
  const percentile = (share: number) => Number(times[Math.floor(times.length * share)]?.toFixed(2));
  rows.push({
    set,
    plain: plain.length,
    direct: `${direct} (${((100 * direct) / plain.length).toFixed(1)}%)`,
    tricks: verdicts.length - plain.length,
    wrong: verdicts.filter(({ verdict }) => verdict === 'wrong').length,
    'median ms': percentile(0.5),
    'p95 ms': percentile(0.95),
  });
  for (const { turns, plain: isPlain, verdict, match } of process.argv.includes('--list') ? verdicts : []) {
    if (verdict === 'wrong' || (isPlain && verdict === 'left'))
      console.log(verdict, turns.join(' → '), JSON.stringify(match));
  }
}
console.table(rows);
