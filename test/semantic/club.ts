import fc from 'fast-check';
import type { TestEngineName } from '../support/databases.js';
import { insert } from './modelled.js';

/** A seeded club: visits on most days but not all, plans that end or do not, NULL keys and NULL values. */

const rolls = fc.sample(fc.noBias(fc.nat(999_999)), { seed: 11, numRuns: 6000 });
const roll = (below: number) => (rolls.pop() as number) % below;
const pick = <T>(...choices: T[]) => choices[roll(choices.length)] as T;
const rowsOf = <T>(count: number, make: () => T) =>
  Array.from({ length: count }, (_, index) => ({ id: index + 1, ...make() }));
const moment = (hours: number) =>
  new Date(Date.UTC(2024, 10, 20) + hours * 3_600_000).toISOString().slice(0, 19).replace('T', ' ');

/** The last rows are of the tests' today, 12 March 2025. */
export const firstDay = '2024-11-20';
const hours = 113 * 24;

export const members = rowsOf(30, () => ({ region: pick('east', 'west', 'north', null) }));
export const visits = rowsOf(330, () => ({
  member_id: roll(12) === 0 ? null : 1 + roll(1 + roll(27)),
  channel: pick('app', 'web', null),
  spent: roll(10) === 0 ? null : roll(9000) / 100,
  minutes: 1 + roll(90),
  seen_at: roll(40) === 0 ? null : moment(roll(hours)),
}));
export const plans = rowsOf(60, () => {
  const start = roll(hours + 200);
  return {
    member_id: 1 + roll(30),
    fee: 5 + roll(4000) / 100,
    started_at: moment(start),
    ended_on: roll(3) === 0 ? null : moment(start + roll(60 * 24)).slice(0, 10),
  };
});

export const clubSql = (engine: TestEngineName) => {
  const time = engine === 'postgres' ? 'TIMESTAMP' : 'DATETIME';
  return `
    CREATE TABLE members (id INT PRIMARY KEY, region VARCHAR(9));
    CREATE TABLE visits (id INT PRIMARY KEY, member_id INT, channel VARCHAR(9), spent DECIMAL(8, 2), minutes INT, seen_at ${time});
    CREATE TABLE plans (id INT PRIMARY KEY, member_id INT, fee DECIMAL(8, 2), started_at ${time}, ended_on DATE);
    ${Object.entries({ members, visits, plans })
      .map(([table, rows]) => insert(table, rows))
      .join('\n')}`;
};

export const clubModel = `
tables:
  members: { key: id }
  visits: { key: id, time: seen_at, joins: { member_id: members.id } }
  plans: { key: id, joins: { member_id: members.id } }
metrics:
  members: { table: members, sql: count(*) }
  spent: { table: visits, sql: sum(spent), format: currency, names: [spend, 消费] }
  visitors: { table: visits, sql: count(distinct member_id) }
  typical: { table: visits, sql: median(spent) }
  spread: { table: visits, sql: "percentile(minutes / 2, 0.9) - percentile(minutes, 0) + count(spent)", filter: minutes > 10 }
  dau: { table: visits, sql: count(distinct member_id), overTime: average }
  daily_long: { table: visits, sql: count(*), filter: minutes > 45, overTime: average }
  daily_peak: { table: visits, sql: max(minutes), overTime: average }
  daily_typical: { table: visits, sql: median(minutes), overTime: average }
  regulars: { table: visits, per: member_id, sql: count(*), having: ">= 3" }
  small: { table: visits, per: member_id, sql: sum(spent), having: "< 60", filter: minutes > 10 }
  mrr: { table: plans, sql: sum(fee), between: [started_at, ended_on] }
  doubled: { table: plans, per: member_id, sql: count(*), having: ">= 2", between: [started_at, ended_on] }
  signed: { table: plans, sql: count(*), between: [started_at] }
  covered: { table: plans, sql: count(distinct member_id), between: [started_at, ended_on], includesEnd: true }
  regular_rate: { formula: regulars / visitors }
  stickiness: { formula: dau / visitors }
dimensions:
  region: { table: members, sql: region }
  tenure: { table: plans, daysSince: started_at, bands: [0, 30] }
  standing: { table: visits, firstTime: member_id, filter: minutes > 20 }
  channel: { table: visits, sql: "coalesce(channel, 'desk')" }
`;
