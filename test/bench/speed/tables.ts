import { setTimeout as sleep } from 'node:timers/promises';
import { namesOnly, warehouse } from '../../catalog/setup.js';
import { parcels } from './data.js';
import { type Figure, growth, interleaved, ms, timed } from './figure.js';
import { promptsFor, tokenFigure } from './prompt.js';
import { answered, openSite, type Site } from './site.js';

const questions = [
  'Which carrier has the most open claims?',
  'What is the average deposit for each lease type and owner?',
  'List the sensors whose risk score rose after an incident on a route',
  'How much of each campaign budget went on coupons and vouchers last quarter?',
  'Compare payout rates of partners with the tariff levels in their contracts',
];
const question = (round: number) => questions[round % questions.length];
const sizes = '1,000 → 10,000 tables';

/** Tables of 30 columns from a small vocabulary, so that each word of a question fits a great many. */
export async function* tables(): AsyncIterable<Figure> {
  const schemas = [warehouse(1000), warehouse(10_000)];
  const catalogs = [];
  const index = (at: number) => async () => {
    catalogs[at] = await namesOnly(schemas[at]);
    await catalogs[at].tablesFor('refunds');
  };
  const indexing = await interleaved(3, { small: index(0), large: index(1) }, 0);
  yield growth(`Indexing, ${sizes}`, indexing.small, indexing.large, 'linear');
  const recall = (at: number) => (round: number) => catalogs[at].tablesFor(question(round));
  const { small, large } = await interleaved(25, { small: recall(0), large: recall(1) }, 5);
  yield { ...growth(`Recall, ${sizes}`, small, large), target: `< ${ms(25)}`, met: large < 25 };

  const sites: Site[] = [];
  try {
    const starts = [];
    for (const data of schemas.map((schema) => parcels(10_000, schema.tables)))
      starts.push(await timed(async () => sites.push(await openSite(data))));
    yield growth(`Starting the service, ${sizes}`, starts[0], starts[1]);
    yield tokenFigure('Prompt at 10,000 tables', await promptsFor(sites[1], questions), 26_000);

    // For a while after its start, the service samples each table's values.
    for (const site of sites)
      do await site.done().then(() => sleep(500));
      while ((await site.done()).queries.length > 0);
    const sql = 'SELECT depot, COUNT(*) AS parcels FROM parcels WHERE id < 100 GROUP BY 1';
    for (const { model } of sites) model.otherwise(() => ({ kind: 'sql', sql }));
    const kinds = {
      'Direct answer': () => 'postage by depot last month',
      'Answer from an instant model less its recall': (round: number) => question(round % 3),
    };
    for (const [kind, text] of Object.entries(kinds)) {
      const ask = (site: Site) => async (round: number) => answered(await site.api({ text: text(round) }));
      const taken = await interleaved(31, { small: ask(sites[0]), large: ask(sites[1]) }, 12);
      const less = kind.includes('recall') ? { small, large } : { small: 0, large: 0 };
      yield growth(`${kind}, API, ${sizes}`, taken.small - less.small, taken.large - less.large, 'flat');
    }
  } finally {
    await Promise.all(sites.map((site) => site.close()));
  }
}
