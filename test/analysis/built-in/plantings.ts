import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createSeededRandom, pickRandom, type RandomGenerator } from '../../../examples/shop/random.js';
import type { Attribution } from '../../../src/analysis/built-in/insight.js';
import { runBuiltInAnalysis } from '../../../src/analysis/built-in/run-built-in.js';
import { addDays, addMonths, daysBetween } from '../../../src/text/periods/days.js';
import { modelled } from '../../semantic/modelled.js';
import { testEngines } from '../../support/databases.js';
import { normal } from './made-series.js';
import { sourceFor } from './shop.js';

const dimensions = ['region', 'city', 'channel', 'category', 'product', 'segment', 'customer'] as const;
type Name = (typeof dimensions)[number];
type Sale = Record<Name, number>;
const parents: Partial<Record<Name, Name>> = { city: 'region', product: 'category' };
const places: Name[][] = [
  ['region'],
  ['city'],
  ['channel'],
  ['category'],
  ['product'],
  ['segment'],
  ['region', 'channel'],
  ['category', 'channel'],
  ['region', 'category'],
];

const model = `
tables: { sales: { time: day } }
metrics:
  revenue: { table: sales, sql: sum(amount) }
  orders: { table: sales, sql: count(*) }
  basket: { formula: revenue / orders }
dimensions:
${['shop', ...dimensions].map((name) => `  ${name}: { table: sales, sql: ${name} }`).join('\n')}`;

export interface Trial {
  readonly seed: number;
  readonly orders: number;
  /** `effect` is the part of the month's total that it adds or takes away. */
  readonly planting?: { cell: Partial<Sale>; factor: number; fromDay: number; effect: number };
  readonly insight: Attribution;
  /** Other changes outweigh the planting, so the total moved the other way and the planting is not its cause. */
  readonly outweighed: boolean;
  /** Every planted member is named. */
  readonly found: boolean;
  /** Nothing else is named but what holds a planted member. */
  readonly exact: boolean;
}

/**
 * Asks why a metric changed in one random shop for each seed, in DuckDB. A planting scales one member's or one pair's
 * orders (for `basket`, their prices) by 0.1-0.7 or 1.4-2.5, for all or the last half or more of a month, and moves
 * the total by 4-25%. All shops have skewed members and amounts, growth, weekdays, daily shocks and drifting members.
 */
export async function runTrials(seeds: number[], metric: string, planted: boolean): Promise<Trial[]> {
  const shops = seeds.map((seed) => shopOf(seed, metric, planted));
  const folder = mkdtempSync(join(tmpdir(), 'tabletalk-'));
  const file = join(folder, 'sales.csv');
  writeFileSync(file, ['shop,day,amount', ...dimensions].join() + shops.map(({ csv }) => csv).join(''));
  const duckdb = testEngines.find(({ name }) => name === 'duckdb');
  const database = await duckdb.create(`CREATE TABLE sales AS FROM read_csv('${file}')`);
  try {
    const source = sourceFor((await modelled(database, model)).reader, '2027-01-15');
    const trials: Trial[] = [];
    for (const { seed, orders, period, planting, parentOf } of shops) {
      const filters = [{ field: 'shop', op: 'in' as const, values: [seed] }];
      const insight = (await runBuiltInAnalysis({ kind: 'why', metric, period, filters }, source)) as Attribution;
      const cell = Object.entries(planting?.cell ?? {}) as [Name, number][];
      const wanted = cell.map(([name, value]) => `${name}=${value}`);
      const allowed = [...wanted, ...cell.map(([name, value]) => `${parents[name]}=${parentOf(name, value)}`)];
      const keysOf = (causes) => causes.filter(Boolean).map(({ dimension, value }) => `${dimension}=${value}`);
      const found = wanted.every((key) => keysOf([insight.causes[0], insight.drilled]).includes(key));
      const exact = found && keysOf([...insight.causes, insight.drilled]).every((key) => allowed.includes(key));
      const outweighed = Number(insight.change) * (planting?.effect ?? 0) < 0;
      trials.push({ seed, orders, planting, insight, outweighed, found, exact });
    }
    return trials;
  } finally {
    await database.drop();
    rmSync(folder, { recursive: true });
  }
}

function shopOf(seed: number, metric: string, planted: boolean) {
  const random = createSeededRandom(seed);
  const between = (low: number, high: number) => low + (high - low) * random();
  const orders = Math.round(3000 * 10 ** random());
  const sizes = { city: 24, channel: 5, product: 48, segment: 3, customer: 4000 };
  const draws = Object.entries(sizes).map(([name, count]) => [name, skewed(count, random)] as const);
  const parentOf = (name: Name, value: number) => value % (name === 'city' ? 7 : 8);
  const draw = (): Sale => {
    const sale = {} as Sale;
    for (const [name, next] of draws) sale[name] = next();
    return Object.assign(sale, { region: parentOf('city', sale.city), category: parentOf('product', sale.product) });
  };
  const prices = Array.from({ length: sizes.product }, () => 150 * Math.exp(0.6 * normal(random)));
  const drift = Array.from({ length: sizes.product * 4 }, () => Math.exp(0.02 * normal(random)));
  const start = addMonths('2026-01-01', Math.floor(random() * 12));
  const period = { start, end: addMonths(start, 1), unit: 'month' as const };
  const days = daysBetween(start, period.end);
  const growth = between(0.9, 1.1);

  const sample = Array.from({ length: 2000 }, draw);
  const worth = (sales: Sale[]) =>
    sales.reduce((sum, { product }) => sum + (metric === 'orders' ? 1 : prices[product]), 0);
  const within = (cell: Partial<Sale>) => (sale: Sale) => Object.keys(cell).every((name) => sale[name] === cell[name]);
  const plant = (place: Name[]): Trial['planting'] => {
    const example = pickRandom(sample, random);
    const cell = Object.fromEntries(place.map((name) => [name, example[name]]));
    const factor = random() < 0.65 ? between(0.1, 0.7) : between(1.4, 2.5);
    const fromDay = random() < 0.7 ? 0 : Math.floor(between(1, 15));
    const effect = (worth(sample.filter(within(cell))) / worth(sample)) * (factor - 1) * (1 - fromDay / days);
    return Math.abs(effect) >= 0.04 && Math.abs(effect) <= 0.25 ? { cell, factor, fromDay, effect } : undefined;
  };
  let planting: Trial['planting'];
  for (let tries = 0; planted && !planting; tries += 1)
    planting = plant(places[(seed + Math.floor(tries / 200)) % places.length]);

  const hit = planting ? within(planting.cell) : () => false;
  const lines: string[] = [];
  for (let offset = daysBetween(start, addMonths(start, -1)); offset < days; offset += 1) {
    const day = addDays(start, offset);
    const weekend = [0, 6].includes(new Date(day).getUTCDay());
    const expected =
      (orders / 30) * (offset < 0 ? 1 : growth) * (weekend ? 1.2 : 0.92) * Math.exp(0.08 * normal(random));
    const count = Math.round(expected + Math.sqrt(expected) * normal(random));
    for (let index = 0; index < count; index += 1) {
      const sale = draw();
      const factor = planting && offset >= planting.fromDay && hit(sale) ? planting.factor : 1;
      const drifted = offset < 0 ? 1 : drift[sale.product] * drift[48 + sale.city] * drift[96 + sale.channel];
      const copies = drifted * (weekend && sale.channel === 1 ? 1.3 : 1) * (metric === 'basket' ? 1 : factor);
      for (let copy = Math.floor(copies + random()); copy > 0; copy -= 1) {
        const amount = prices[sale.product] * Math.exp(0.5 * normal(random)) * (metric === 'basket' ? factor : 1);
        lines.push(`\n${seed},${day},${Math.ceil(amount)},${dimensions.map((name) => sale[name])}`);
      }
    }
  }
  return { seed, orders, period, planting, parentOf, csv: lines.join('') };
}

/** Draws members whose sizes are log-normal. */
function skewed(count: number, random: RandomGenerator): () => number {
  const pool = Array.from({ length: count }, (_, member) =>
    Array<number>(Math.ceil(20 * Math.exp(0.8 * normal(random)))).fill(member),
  ).flat();
  return () => pickRandom(pool, random);
}
