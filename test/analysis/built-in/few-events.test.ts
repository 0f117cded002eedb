import { expect, it } from 'vitest';
import { createSeededRandom } from '../../../examples/shop/random.js';
import { findOutlierMembers } from '../../../src/analysis/built-in/attribution/find-outliers.js';
import { sumMembers } from '../../../src/analysis/built-in/attribution/member-series.js';
import { sum } from '../../../src/base/distribution.js';

const runs = 1000;
/** As with 12 dimensions of 5 members each. */
const chance = 0.03 / 60;

function poisson(mean: number, random: () => number) {
  let count = 0;
  for (let product = random(); product > Math.exp(-mean); product *= random()) count++;
  return count;
}

/** How often any member, and how often the first, is named. `daily` gives a day's numerator and denominator. */
function shareNamed(days: number, daily: (member: number, side: number, random: () => number) => number[]) {
  const random = createSeededRandom(7);
  const series = (buckets: number[]) => ({ sides: [sum(buckets.slice(0, days)), sum(buckets.slice(days))], buckets });
  const named = Array.from({ length: runs }, () => {
    const members = [0, 1, 2, 3, 4].map((member) => {
      const rows = Array.from({ length: 2 * days }, (_, day) => daily(member, Number(day >= days), random));
      const [numerator, denominator] = rows[0].map((_, part) => series(rows.map((row) => row[part])));
      return { numerator, denominator, volume: numerator.sides[0] };
    });
    return findOutlierMembers(members, sumMembers(members), { chance, minExcess: 0, lengths: [days, days] })[0]?.index;
  });
  const share = (test: (index?: number) => boolean) => named.filter(test).length / runs;
  return { any: share((index) => index !== undefined), first: share((index) => index === 0) };
}

const denials = (rate: number, usual = 0.07, factor = 1) =>
  shareNamed(30, (member, side, random) => {
    const claims = Array.from({ length: poisson(1.2, random) }, random);
    const own = member === 0 ? (side === 1 ? rate : usual) : 0.07;
    return [claims.filter((draw) => draw < own * (side === 1 ? factor : 1)).length, claims.length];
  });

it('names a small member whose rate leaps from a usual one, and none when all rates rise alike', () => {
  expect(denials(0.65).first).toBeGreaterThan(0.5);
  expect(denials(0.07).any).toBeLessThan(0.005);
  expect(denials(0.2, 0.2, 3).any).toBeLessThan(0.01);
});
