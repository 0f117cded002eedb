// How the period grammar does on the public time expressions: npx tsx test/bench/periods.ts
import { findPeriods } from '../../src/text/periods/find-periods.js';
import { judgePublicSet } from '../text/periods/public-set.js';

const calendar = { today: '2026-12-16', timezone: 'UTC', weekStart: 1, fiscalYearStart: 1 };
const timed = (text: string, runs: number) => {
  const start = performance.now();
  for (let run = 0; run < runs; run++) findPeriods(text, calendar);
  return `${((performance.now() - start) / runs).toFixed(2)} ms`;
};
const questions = { en: 'revenue by region from March to May last year? ', zh: '去年3月到5月各地区的销售额是多少？' };
for (const [language, question] of Object.entries(questions)) {
  const [first, second] = [timed(question, 1), timed(question, 1)];
  const warm = timed(question, 500);
  console.log(
    `${language}: first call ${first}, second ${second}, warm ${warm}, 100 times as long ${timed(question.repeat(100), 5)}`,
  );
}

const judged = judgePublicSet();
console.log(`\n${judged.length} phrases`);
for (const verdict of ['right', 'overruled', 'unresolved', 'wrong']) {
  const rows = judged.filter((row) => row.verdict === verdict);
  console.log(`${verdict}: ${rows.length} (${((100 * rows.length) / judged.length).toFixed(1)}%)`);
  const reasons = verdict === 'right' ? [] : rows.map(({ why, expression }) => why ?? `"${expression}"`);
  for (const reason of new Set(reasons)) console.log(`  ${reasons.filter((each) => each === reason).length} ${reason}`);
}
