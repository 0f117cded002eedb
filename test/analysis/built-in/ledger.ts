import { createSeededRandom } from '../../../examples/shop/random.js';
import { addDays, daysBetween } from '../../../src/text/periods/days.js';
import { insert, modelled } from '../../semantic/modelled.js';
import type { TestReaderOptions } from '../../support/data-reader.js';
import { testEngines } from '../../support/databases.js';
import { sourceFor } from './shop.js';

const model = `
tables: { sales: { time: sold_on } }
metrics:
  revenue: { table: sales, sql: sum(amount), format: currency, unit: USD }
  cost: { table: sales, sql: sum(cost), format: currency, unit: USD }
  orders: { table: sales, sql: count(*) }
  buyers: { table: sales, sql: count(distinct buyer) }
  ticket: { table: sales, sql: avg(amount) }
  largest: { table: sales, sql: max(amount) }
  profit: { formula: revenue - cost, format: currency, unit: USD }
  basket: { formula: revenue / orders }
  margin: { formula: 1 - cost / revenue, format: percent }
dimensions:
  region: { table: sales, sql: region }
  channel: { table: sales, sql: channel }
  buyer: { table: sales, sql: buyer }`;

export interface Sale {
  day: string;
  region: string | null;
  channel: string;
  buyer: number;
  amount: number;
  cost: number;
}

/** A sale a day for each region and channel, of about 100, which `edit` may change, repeat or drop. */
export function salesBetween(start: string, end: string, edit: (sale: Sale) => Sale[] = (sale) => [sale]): Sale[] {
  const random = createSeededRandom(7);
  return Array.from({ length: daysBetween(start, end) }, (_, index) => addDays(start, index)).flatMap((day) =>
    ['North', 'South', 'West', null].flatMap((region) =>
      ['Web', 'Store', 'Phone'].flatMap((channel) => {
        const [buyer, amount] = [Math.floor(random() * 150), Math.round(9000 + 2000 * random()) / 100];
        return edit({ day, region, channel, buyer, amount, cost: 60 });
      }),
    ),
  );
}

export async function openLedger(
  sales: Sale[],
  today: string,
  engine = testEngines[0],
  options?: TestReaderOptions & { yaml?: string; moreSql?: string },
) {
  const database = await engine.create(`
    CREATE TABLE sales (sold_on DATE, region VARCHAR(40), channel VARCHAR(40), buyer INTEGER, amount DECIMAL(12,2), cost DECIMAL(12,2));
    ${insert('sales', sales)}${options?.moreSql ?? ''}`);
  const { reader } = await modelled(database, options?.yaml ?? model, options);
  return { database, reader, ...sourceFor(reader, today) };
}
