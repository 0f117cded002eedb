import { addDays } from '../../src/text/periods/days.js';
import { sampleProjectGrants } from './sample-project.js';

const rows = (count: number, row: (index: number) => string) =>
  Array.from({ length: count }, (_, at) => row(at)).join();

/** The two areas sell 100 and 50 a day, and 10 a day comes back. Each month's quotas are 3,000 and 2,000. */
export function dailySalesSql(lastDay: string) {
  const day = (back: number) => addDays(lastDay, -back);
  const months = [...new Set(Array.from({ length: 130 }, (_, back) => day(back - 10).slice(0, 7)))];
  return `
    CREATE TABLE areas (id INTEGER PRIMARY KEY, name TEXT);
    INSERT INTO areas VALUES (1, 'Uptown'), (2, 'Harbour');
    CREATE TABLE sales (sold_on DATE, area_id INTEGER REFERENCES areas (id), amount INTEGER);
    INSERT INTO sales VALUES ${rows(120, (back) => `('${day(back)}', 1, 100), ('${day(back)}', 2, 50)`)};
    CREATE TABLE returns (returned_on DATE, amount INTEGER);
    INSERT INTO returns VALUES ${rows(120, (back) => `('${day(back)}', 10)`)};
    CREATE TABLE quotas (month TEXT, area_id INTEGER REFERENCES areas (id), amount INTEGER);
    INSERT INTO quotas VALUES ${months.map((month) => `('${month}', 1, 3000), ('${month}', 2, 2000)`)};`;
}

export const dailySalesModel = {
  tables: { sales: { time: 'sold_on' }, returns: { time: 'returned_on' }, quotas: { time: 'month' } },
  metrics: {
    revenue: { names: ['revenue', '销售额'], table: 'sales', sql: 'sum(amount)', target: 'quota' },
    returns: { names: ['returns', '退货额'], table: 'returns', sql: 'sum(amount)', better: 'lower' },
    quota: { names: ['sales quota'], table: 'quotas', sql: 'sum(amount)' },
  },
  dimensions: { area: { names: ['area', '片区'], table: 'areas', sql: 'name' } },
  overviews: { shop: { names: ['shop review', '店铺概览'], metrics: ['revenue', 'returns'], by: ['area'] } },
};

/** The regional group sees sales, but no returns and no quotas. */
export const dailySalesGrants = [{ who: 'regional', tables: ['sales', 'areas'] }, sampleProjectGrants[3]];
