import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { asOperator } from '../../adapters/web/console/visitor.js';
import { startChild } from './child.js';
import { daysAgo } from './data.js';
import { command, openDoors } from './doors.js';
import { count, type Figure, growth, interleaved, ms, times } from './figure.js';
import { rentals } from './rentals.js';
import { answerCard, openSite, personOn, type Site } from './site.js';

const rows = [50_000, 500_000];
const sizes = '50,000 → 500,000 rows';

/** Each round asks about another month, so that no chart is drawn twice. */
const monthBefore = (round: number) => daysAgo(31 * (round + 2)).slice(0, 7);
const questions = {
  Target: (month: string) => `takings vs target by town in ${month}`,
  List: (month: string) => `list rentals in ${month}`,
  Median: (month: string) => `typical fee by town in ${month}`,
  'Open on a date': (month: string) => `bikes out by town in ${month}`,
  Funnel: (month: string) => `upgrade funnel in ${month}`,
  Retention: (month: string) => `retention in ${month}`,
  Overview: (month: string) => `overview ${month}`,
};

/** Each kind of answer through each interface, beside its own statements on the bare driver. Then the other ways in. */
export async function* features(): AsyncIterable<Figure> {
  const data = rows.map(rentals);
  const sites = await Promise.all(data.map((each) => openSite(each)));
  const both = (rounds: number, job: (site: Site, round: number, at: number) => unknown) =>
    interleaved(rounds, { small: (round) => job(sites[0], round, 0), large: (round) => job(sites[1], round, 1) });
  try {
    for (const [at, site] of sites.entries()) yield* timeAnswers(site, data[at].file, rows[at]);

    for (const platform of ['feishu', 'slack'] as const) {
      const taken = await both(5, async (site, round) => {
        const bytes = Buffer.from(`takings by town in ${monthBefore(round)}`);
        answerCard(await personOn(site[platform]).say({ file: { name: 'audio_message.m4a', bytes, voiceMs: 3000 } }));
      });
      yield growth(`Voice, instant transcription, ${platform}, ${sizes}`, taken.small, taken.large, 'linear');
    }

    const byCommand = await both(3, ({ file }, _round, at) =>
      promisify(execFile)(process.execPath, [command, 'match', 'takings', ...data[at].trusted, '--config', file], {
        env: {},
      }),
    );
    yield growth(`Match finance, from a cold process, ${sizes}`, byCommand.small, byCommand.large, 'linear');
    const visitors = await Promise.all(sites.map((site) => asOperator(site)));
    const inConsole = await both(3, async (_site, _round, at) => {
      const [period, figure] = data[at].trusted;
      const { text } = await visitors[at].submit(
        'finance/search',
        { metric: 'takings', period, figure },
        'finance?agent=data',
      );
      if (!text.includes('gives your figure')) throw new Error(`No definition was found: ${text}`);
    });
    yield growth(`Match finance, console, ${sizes}`, inConsole.small, inConsole.large, 'linear');

    for (const type of ['sheet', 'bitable'] as const) {
      const taken = await both(3, (site, round, at) => askOfDocument(site, type, rows[at] / 25, round));
      const name = type === 'sheet' ? 'Sheet' : 'Base';
      yield growth(`A Feishu ${name}, link to answer, 2,000 → 20,000 rows`, taken.small, taken.large, 'linear');
    }
  } finally {
    await Promise.all(sites.map((site) => site.close()));
  }
}

async function* timeAnswers(site: Site, file: string, size: number): AsyncIterable<Figure> {
  const [{ doors, close }, floor] = await Promise.all([openDoors(site), startChild('floor.mjs', [file])]);
  try {
    for (const [feature, about] of Object.entries(questions)) {
      const { API, ...others } = doors;
      let statements: string[] = [];
      const { bare, ...taken } = await interleaved(5, {
        ...Object.fromEntries(
          Object.entries(others).map(([name, ask]) => [name, (round) => ask(about(monthBefore(round)))]),
        ),
        reset: site.done,
        API: (round) => API(about(monthBefore(round))),
        copy: async () => (statements = (await site.done()).queries),
        bare: () => floor.ask(statements.map((sql) => ({ sql }))),
      });
      yield {
        measure: `${feature}, ${count(size)} rows`,
        figure: `${Object.keys(doors)
          .map((name) => `${name} ${ms(taken[name])}`)
          .join(', ')}; ${statements.length} on the bare driver ${ms(bare)}`,
        ratio: taken.API / bare,
      };
    }
  } finally {
    await Promise.all([close(), floor.close()]);
  }
}

async function askOfDocument({ feishu }: Site, type: 'sheet' | 'bitable', length: number, round: number) {
  const asker = personOn(feishu);
  const token = `Bench${type}${round}`.padEnd(27, 'x');
  const records = times(length, (at) => ({ shelf: `Shelf ${at % 17}`, weight: ((at * 131 + round) % 9973) / 100 }));
  feishu.feishu.documents.set(token, {
    type,
    title: 'Stock',
    owner: asker.user.nativeId,
    sheets: [{ title: 'Stock', values: [['shelf', 'weight'], ...records.map(Object.values)] }],
    tables: [{ name: 'Stock', fields: { shelf: 1, weight: 2 }, records }],
  });
  const text = `https://acme.feishu.cn/${type === 'sheet' ? 'sheets' : 'base'}/${token} total weight by shelf`;
  await asker.say({ text }, ({ images }) => images.length);
}
