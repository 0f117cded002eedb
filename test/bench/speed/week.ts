import { mkdtempSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Database from 'libsql';
import { readDialogues } from '../../../src/app/eval/cases.js';
import { buildCompany, companyPath } from '../../companies/build.js';
import { textOf } from '../plain-prompt.js';
import { scratch } from './data.js';
import { count, type Figure, median, ms } from './figure.js';
import { compactJson, type Recording, startPacedModel } from './paced-model.js';
import { openSite, personOn } from './site.js';
import { startVanna } from './vanna.js';

type Built = Awaited<ReturnType<typeof buildCompany>>;
/** `beforeChartMs` is when the numbers were first in view. */
type Timing = { ms: number; beforeChartMs: number; hasData: boolean; hasChart: boolean };

/**
 * All of a test company's questions, in order, to our Feishu bot and to Vanna. Each side has its own recorded replies, at
 * OUR_REPLIES_URL and VANNA_REPLIES_URL. With one of them set, that side's prompts are only sent, to be replied to.
 */
export async function* week(): AsyncIterable<Figure> {
  const { COMPANY: name = 'logistics', OUR_REPLIES_URL: ourUrl, VANNA_REPLIES_URL: theirUrl } = process.env;
  const measure = `A week of questions (${name})`;
  if (!ourUrl && !theirUrl) return yield { measure, figure: 'No recorded replies', target: 'comparison' };
  const paced = Boolean(ourUrl && theirUrl);
  const built = await buildCompany(name, mkdtempSync(join(scratch, 'week-')));
  const semantic = companyPath(name, 'semantic.yaml');
  const started = [
    ...(ourUrl ? [await startOurs(built, semantic, { url: ourUrl, paced })] : []),
    ...(theirUrl ? [await startRival(built, semantic, { url: theirUrl, paced })] : []),
  ];
  const sides = started.map((side) => ({ ...side, timings: [] as Timing[] }));
  try {
    for (const dialogue of readDialogues(companyPath(name, 'questions.jsonl')))
      for (const { openThread, used, timings } of sides) {
        const [ask, missing] = [openThread(dialogue[0].id), used.missing];
        // A later turn's prompt holds the earlier reply, so it cannot be recorded before that.
        for (const each of dialogue) if (used.missing === missing) timings.push(await ask(textOf(each)));
      }
  } finally {
    await Promise.all(sides.map((side) => side.close()));
  }
  const missing = sides.reduce((sum, { used }) => sum + used.missing, 0);
  if (!paced || missing > 0) return yield { measure, figure: `${missing} prompts have no reply`, target: 'comparison' };

  const [ours, theirs] = sides;
  const mean = (values: number[]) => values.reduce((sum, each) => sum + each) / values.length;
  const whole = (each: Timing, _at: number): number | [] => each.ms;
  const compare = (label: string, summarize: typeof mean, limit?: number, timeOf = whole): Figure => {
    const [own, other] = sides.map(({ timings }) => summarize(timings.flatMap(timeOf)));
    const verdict = limit && { target: `≤ ${limit}× Vanna`, met: own / other <= limit };
    return { measure: label, figure: `${ms(own)}; ${theirs.name} ${ms(other)}`, ratio: own / other, ...verdict };
  };
  const questions = ours.timings.length;
  yield compare(`${measure}, ${questions} questions, median`, median, 0.2);
  yield compare('The same, mean', mean, 0.33);
  const whereBoth =
    (has: 'hasData' | 'hasChart'): typeof whole =>
    (each, at) =>
      sides.every(({ timings }) => timings[at][has]) ? each.ms : [];
  yield compare('Only those that both answered with data, mean', mean, undefined, whereBoth('hasData'));
  yield compare('Only those that both drew a chart for, mean', mean, undefined, whereBoth('hasChart'));
  yield compare('With Vanna timed only to its table, mean', mean, undefined, (each) => each.beforeChartMs);
  const chartIfOurs: typeof whole = (each, at) => (ours.timings[at].hasChart ? each.ms : each.beforeChartMs);
  yield compare('With Vanna timed to its chart only where we drew one, mean', mean, undefined, chartIfOurs);
  yield compare(
    'The slowest tenth starts at',
    (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length * 0.9)],
  );
  const [ourCalls, theirCalls] = sides.map(({ used }) => used.calls / questions);
  const figure = `${ourCalls.toFixed(2)}; Vanna ${theirCalls.toFixed(2)}`;
  yield { measure: 'Model calls for a question', figure, target: '≤ 0.6', met: ourCalls <= 0.6 };
  for (const { name, used, timings } of sides) {
    const [withData, withChart] = [timings.filter((each) => each.hasData), timings.filter((each) => each.hasChart)];
    const tokens = `${count(used.tokensIn)} tokens in (${count(used.cachedTokens)} cached), ${count(used.tokensOut)} out`;
    yield {
      measure: name,
      figure: `${withData.length} answers with data, ${withChart.length} with a chart; ${tokens}`,
    };
  }
}

async function startOurs({ company, data }: Built, semantic: string, recording: Recording) {
  const askedAt = company.now.slice(11, 16);
  const model = await startPacedModel(recording, {
    toRecorded: ({ messages }) =>
      messages.map(({ role, content }) => ({
        role,
        content: content.replace(/^(Now: \S+ \S+) \d\d:\d\d/m, `$1 ${askedAt}`),
      })),
    fromRecorded: (reply) => ({ sent: compactJson(reply), output: compactJson(reply) }),
  });
  const site = await openSite(
    { file: data, agent: { semantic, reuseReadings: true } },
    { model, timezone: company.timezone, now: Date.parse(company.now) },
  );
  // The first chart loads its libraries. Background work, which shapes the prompts, begins after 10 s.
  model.otherwise(() => ({ kind: 'sql', sql: "SELECT 'a' AS name, 1 AS size UNION ALL SELECT 'b', 2" }));
  await site.done();
  await personOn(site.feishu).say({ text: 'Warm up' });
  do await sleep(12_000);
  while ((await site.done()).queries.length > 0);
  model.otherwise(model.replay);

  function openThread() {
    // The prompt names the asker, and the fake's own names differ from run to run.
    const person = personOn(site.feishu, { name: 'Employee' });
    return async (text: string): Promise<Timing> => {
      const began = performance.now();
      const { images, buttons, history } = await person.say({ text });
      model.reset();
      const hasData = buttons.some(({ label }) => label === '👍');
      const ms = history.at(-1).at - began;
      return { ms, beforeChartMs: ms, hasData, hasChart: images.length > 0 };
    };
  }
  return { name: 'Tabletalk', used: model.used, openThread, close: site.close };
}

/** Vanna is given what we have: the schema and the company's definitions. */
function startRival({ company, data }: Built, semantic: string, recording: Recording) {
  const database = new Database(data);
  const tables = database.prepare("SELECT sql FROM sqlite_schema WHERE type = 'table'").pluck().all();
  database.close();
  const notes = [
    // It takes a statement that starts with WITH for a write, and shows no rows.
    'The database is SQLite. Start every query with SELECT.',
    // Left to itself, the model draws none.
    'People expect a chart with a trend or a breakdown. Draw it with visualize_data once the query has run. A single figure or a list of records needs no chart.',
    tables.join(';\n'),
    `The company's definitions:\n${readFileSync(semantic)}`,
  ];
  return startVanna(data, company.now.slice(0, 10), notes.join('\n\n'), recording);
}
