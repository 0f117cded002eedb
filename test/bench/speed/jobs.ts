import { digest } from '../../../src/base/digest.js';
import type { ConversationPayloads } from '../../../src/conversation/conversation-store.js';
import { openStore } from '../../../src/store/store.js';
import { asOperator } from '../../adapters/web/console/visitor.js';
import { startChild } from './child.js';
import { daysAgo, parcels } from './data.js';
import { type Figure, growth, interleaved, times } from './figure.js';
import { answered, charted, openSite, personOn, type Site } from './site.js';

const rows = [10_000, 100_000];
const sizes = '10,000 → 100,000 rows';

/** Everything else that people wait for, on a table and on one ten times as long. The model takes no time here. */
export async function* jobs(): AsyncIterable<Figure> {
  const data = rows.map((length) => parcels(length));
  const sites = await Promise.all(data.map((each) => openSite(each)));
  const floors = await Promise.all(data.map(({ file }) => startChild('floor.mjs', [file])));
  const both = (rounds: number, job: (site: Site, round: number, at: number) => unknown, unmeasured = 1) =>
    interleaved(
      rounds,
      { small: (round) => job(sites[0], round, 0), large: (round) => job(sites[1], round, 1) },
      unmeasured,
    );
  try {
    const text = 'postage by depot last month';
    const { sql } = answered(await sites[0].api({ text }));
    const whole = await both(21, async ({ api }) => answered(await api({ text })), 20);
    const query = await both(21, (_site, _round, at) => floors[at].ask([{ sql }]));
    yield growth(
      `Direct answer less its query, API, ${sizes}`,
      whole.small - query.small,
      whole.large - query.large,
      'flat',
    );
    yield await threadLength(sites[0]);

    for (const label of ['CSV', 'Excel']) {
      const askers = sites.map(({ feishu }) => personOn(feishu));
      for (const { model } of sites) model.replies({ kind: 'sql', sql: 'SELECT * FROM parcels' });
      const cards = await Promise.all(askers.map((asker) => asker.say({ text: 'Show me all of it, row by row' })));
      const taken = await both(
        3,
        (_site, _round, at) => askers[at].press(cards[at], label, ({ files }) => files.length),
        0,
      );
      yield growth(`Export as ${label}, click to file, ${sizes}`, taken.small, taken.large, 'linear');
    }

    const files = rows.map(csvOf);
    const upload = await both(
      3,
      async ({ feishu }, round, at) => {
        const card = await personOn(feishu).say({ file: { name: `stock${round}.csv`, bytes: files[at] } });
        if (!card.text.includes('shelf')) throw new Error(`A file was not read: ${card.text}`);
      },
      0,
    );
    yield growth(`Upload of a CSV file, event to card, ${sizes}`, upload.small, upload.large, 'linear');

    const analyses = {
      Attribution: 'why did postage change last month',
      Forecast: 'forecast postage for the next 3 months',
    };
    for (const [name, asked] of Object.entries(analyses)) {
      const taken = await both(5, async ({ api }) => answered(await api({ text: asked })));
      yield growth(`${name}, API, ${sizes}`, taken.small, taken.large, 'linear');
    }
    const reported = await both(3, report);
    yield growth(`Report of 3 steps, question to HTML file, ${sizes}`, reported.small, reported.large, 'linear');

    await Promise.all([fillAudit(sites[0], 5000), fillAudit(sites[1], 50_000)]);
    const visitors = await Promise.all(sites.map((site) => asOperator(site)));
    const paths = (await visitors[0].get('audit')).html.match(/(?<=<a href=")\/console\/[\w-]*(?=")/g);
    const pages = [];
    for (const path of new Set(paths)) {
      const visit = async (_site: Site, _round: number, at: number) => {
        if ((await visitors[at].get(path)).status !== 200) throw new Error(`${path} did not open.`);
      };
      pages.push({ path, first: await both(1, visit, 0), again: await both(3, visit, 0) });
    }
    for (const view of ['first', 'again'] as const) {
      const [slowest] = pages.toSorted((a, b) => b[view].large - a[view].large);
      const measure = `Slowest of ${pages.length} console pages (${slowest.path}), ${view === 'first' ? 'first view' : 'seen again'}`;
      yield growth(`${measure}, 5,000 → 50,000 audit records`, slowest[view].small, slowest[view].large);
    }
  } finally {
    await Promise.all([...sites, ...floors].map((each) => each.close()));
  }
}

async function threadLength({ api, model }: Site) {
  const reply = { kind: 'metric', metrics: ['postage'], by: ['depot'], period: { start: daysAgo(9), end: daysAgo(2) } };
  model.otherwise(() => reply);
  const ask = async (thread: string) => answered(await api({ text: 'Where did the money go in the end?', thread }));
  for (let turn = 0; turn < 200; turn++) await Promise.all([ask('long'), turn < 20 && ask('short')]);
  const { small, large } = await interleaved(11, { small: () => ask('short'), large: () => ask('long') }, 0);
  return growth('Answer from an instant model, API, 20 → 200 turns in the thread', small, large, 'flat');
}

async function report({ feishu, model }: Site, round: number) {
  const period = { start: daysAgo(200 + round), end: daysAgo(1 + round) };
  const steps = ['depot', 'courier', 'speed'].map((by) => ({
    id: by,
    title: `Postage by ${by}`,
    do: { kind: 'metric', metrics: ['postage'], by: [by], period },
  }));
  model.replies({ kind: 'plan', steps }, 'F: Standard parcels bring the most postage. [speed]\nR: Promote express.\n');
  const asker = personOn(feishu);
  const card = charted(await asker.say({ text: 'How is the business doing?' }, ({ images }) => images.length));
  await asker.press(card, 'HTML', ({ files }) => files.length);
}

function csvOf(length: number) {
  const lines = times(length, (at) => `${at},${daysAgo(at % 400)},Shelf ${at % 97},${((at * 131) % 9973) / 100}`);
  return Buffer.from(`item,counted_on,shelf,weight\n${lines.join('\n')}\n`);
}

/** Spread over the last 30 days. */
async function fillAudit(site: Site, total: number) {
  let now = Date.now() - 30 * 86_400_000;
  const store = await openStore<ConversationPayloads>(site.store, () => Math.round(now));
  for (let batch = 0; batch < total; batch += 1000)
    await store.transaction(async ({ audit }) => {
      for (let n = batch; n < batch + 1000; n++) {
        now += (30 * 86_400_000) / total;
        const asker = { person: `slack:user:U${n % 499}`, bot: 'slack', chatId: `C${n % 41}`, agent: 'data' };
        const asked = {
          question: `postage in week ${n % 52}`,
          route: 'direct',
          steps: [{ step: 'execute', ms: n % 90 }],
        };
        await audit.append({ traceId: digest(n), action: 'ask', outcome: 'answer', ...asker, ...asked });
      }
    });
  await store.close();
}
