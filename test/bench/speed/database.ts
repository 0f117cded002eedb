import { testEngines } from '../../support/databases.js';
import { keptSales } from '../../support/generated-sales.js';
import { openWorkSite, type WorkSite } from '../../support/work-site.js';
import { count, type Figure, interleaved, median, ms, timed } from './figure.js';

const defaultSizes = ['mysql=500000,5000000', 'postgres=500000,5000000', 'clickhouse=50000000'];
/** An answer is timed again for as long as this allows. One that takes longer is timed once. */
const repeats = { ms: 2000, most: 15 };

const between = (start: string, end: string) => `sold_on >= '${start}' AND sold_on < '${end}'`;
const [june, juneBefore] = [between('2026-06-01', '2026-07-01'), between('2025-06-01', '2025-07-01')];
const byRegion = (sums: string, totals: string, where = '') =>
  `SELECT region, ${totals} FROM (SELECT store_id, ${sums} FROM sales ${where} GROUP BY store_id) s
   JOIN stores ON stores.id = s.store_id GROUP BY region`;

/** `expert` is the SQL that someone who knows these tables would write. `scans` is a target. */
const answers = [
  { kind: 'direct', text: 'revenue last month', expert: `SELECT SUM(amount) FROM sales WHERE ${june}`, scans: 1 },
  { kind: 'all time by region', text: 'revenue by region', expert: byRegion('SUM(amount) AS a', 'SUM(a)'), scans: 1 },
  {
    kind: 'compared',
    text: 'revenue by region last month vs last year',
    expert: byRegion(
      `SUM(CASE WHEN ${june} THEN amount END) AS a, SUM(CASE WHEN ${juneBefore} THEN amount END) AS b`,
      'SUM(a), SUM(b)',
      `WHERE ${june} OR ${juneBefore}`,
    ),
    scans: 1,
  },
  {
    kind: 'compared trend',
    text: 'revenue by month this year vs last year',
    expert: `SELECT EXTRACT(YEAR FROM sold_on), EXTRACT(MONTH FROM sold_on), SUM(amount) FROM sales
      WHERE ${between('2026-01-01', '2026-07-01')} OR ${between('2025-01-01', '2025-07-01')} GROUP BY 1, 2`,
    scans: 1,
  },
  {
    kind: 'target',
    text: 'revenue vs target last month',
    expert: `SELECT SUM(amount), (SELECT SUM(amount) FROM goals WHERE month = '2026-06-01') FROM sales WHERE ${june}`,
    scans: 1,
  },
  {
    kind: 'list',
    text: 'list sales yesterday',
    expert: `SELECT id, sold_on, amount FROM sales WHERE ${between('2026-06-30', '2026-07-01')} ORDER BY id LIMIT 2000`,
    scans: 1,
  },
  {
    kind: 'funnel',
    text: 'repeat funnel last month',
    expert: `SELECT COUNT(DISTINCT a.buyer_id), COUNT(DISTINCT CASE WHEN b.sold >= a.sold THEN b.buyer_id END)
      FROM (SELECT buyer_id, MIN(sold_on) AS sold FROM sales WHERE channel = 'c0' AND ${june} GROUP BY buyer_id) a
      LEFT JOIN (SELECT buyer_id, MAX(sold_on) AS sold FROM sales WHERE channel = 'c1' AND ${june} GROUP BY buyer_id) b
      ON b.buyer_id = a.buyer_id`,
  },
  { kind: 'overview', text: 'overview last month' },
  { kind: 'why, 5 dimensions', text: 'why did revenue drop last month', scans: 3 },
];

/** What each kind of answer costs the database. `sizes` are like `mysql=500000,5000000`. */
export async function* database(sizes: readonly string[]): AsyncIterable<Figure> {
  for (const [name, counts] of (sizes.length > 0 ? sizes : defaultSizes).map((size) => size.split('='))) {
    const engine = testEngines.find((each) => each.name === name && !each.missing);
    if (!engine)
      yield { measure: `Database work, ${name}`, figure: `no TEST_${name.toUpperCase()}_URL`, target: 'any' };
    for (const rows of engine ? counts.split(',').map(Number) : []) {
      const site = await openWorkSite(engine, rows, keptSales);
      try {
        for await (const figure of measureSite(site))
          yield { ...figure, measure: `${engine.dialect.name}, ${count(rows)} rows: ${figure.measure}` };
      } finally {
        await site.close();
      }
    }
  }
}

const describeWork = (
  { statements, plans, rowsRead, scans }: Awaited<ReturnType<WorkSite['measure']>>,
  taken: number,
) =>
  `${statements.length} statements, ${plans} plans, ${count(rowsRead)} rows (${scans.toFixed(1)} scans), ${ms(taken)}`;

async function* measureSite(site: WorkSite): AsyncIterable<Figure> {
  for (const command of ['init', 'check'] as const) {
    const work = await site.measure<unknown>(site[command]);
    yield { measure: command, figure: describeWork(work, work.ms), target: 'no scan', met: work.scans < 0.9 };
  }
  const free = await site.measure(() => site.sampleValues('tier', 'head@example.com'));
  const ruled = await site.measure(() => site.sampleValues('tier', 'east@example.com'));
  yield {
    measure: 'value sample under a row rule',
    figure: `${describeWork(ruled, ruled.ms)}; no rule ${count(free.rowsRead)} rows, ${ms(free.ms)}`,
    ratio: ruled.ms / free.ms,
    // The rule leaves out a quarter of the rows.
    target: '≤ 1.5× the rows with no rule',
    met: ruled.result.values.length > 0 && ruled.rowsRead <= 1.5 * free.rowsRead,
  };

  // These read the stored values and the ends of the data, which are then kept.
  await site.ask('revenue vs target last month');
  await site.ask('revenue by region last month');
  for (const { kind, text, expert, scans } of answers) {
    const queryTimes: number[] = [];
    async function ours() {
      const before = site.queryMs();
      await site.ask(text);
      queryTimes.push(site.queryMs() - before);
    }
    const trials = { ours, expert: () => expert && site.database.raw(expert) };
    const expertMs = await timed(trials.expert);
    const work = await site.measure(trials.ours, expert);
    const own = work.beside;
    const rounds = Math.min(repeats.most, Math.floor(repeats.ms / (work.ms + expertMs)));
    const taken = rounds > 0 ? await interleaved(rounds, trials, 0) : { ours: work.ms, expert: expertMs };
    const ratio = own && taken.ours / taken.expert;
    yield {
      measure: kind,
      figure:
        describeWork(work, taken.ours) +
        (own ? ` (${ms(median(queryTimes))} in SQL); expert ${count(own.all)} rows, ${ms(taken.expert)}` : ''),
      ratio,
      ...(scans && {
        target: `≤ ${scans} scans${own ? ', ≤ 1.2× expert' : ''}`,
        met: work.scans < scans + 0.1 && !(ratio > 1.2),
      }),
    };
  }

  const small = () => site.ask('goal last month');
  const { usual } = await interleaved(9, { usual: small });
  let isRunning = true;
  const why = site.ask('why did revenue drop last month').finally(() => (isRunning = false));
  const during: number[] = [];
  while (isRunning) during.push(await timed(small));
  await why;
  yield {
    measure: 'a small question during a why',
    figure: `${ms(median(during))}; usually ${ms(usual)}`,
    ratio: median(during) / usual,
    target: '< 2× usual',
    met: median(during) < 2 * usual,
  };
}
