// Drafts a test company's semantic model from its database, and compares it with the one that was written for it.
//   [TEST_MODEL_URL=http://127.0.0.1:8080/v1] npx tsx test/bench/draft.ts NAME [--no-comments] [--no-questions] [--keep FOLDER]
// SQLite keeps no comments, so the company's are added to its schema as a server would give them, unless --no-comments.
// Only counts are printed. FOLDER gets the draft, the differences and each verdict.
import { hash } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { parse, stringify } from 'yaml';
import { renderJson } from '../../cards/render/json.js';
import { loadConfig } from '../../src/app/config/load-config.js';
import { draftSemanticModel } from '../../src/app/drafting/draft-model.js';
import { formatModelDraft } from '../../src/app/drafting/model-draft.js';
import { unrestrictedReader } from '../../src/app/drafting/verify-model.js';
import { readDialogues } from '../../src/app/eval/cases.js';
import { runEvalDialogue } from '../../src/app/eval/run-dialogue.js';
import type { EvalCaseResult } from '../../src/app/eval/run-file.js';
import { openRuntime } from '../../src/app/runtime/runtime.js';
import { createLog } from '../../src/base/log.js';
import { createDatasource } from '../../src/datasources/datasource.js';
import { datasourceSchema } from '../../src/datasources/datasource-config.js';
import { openDriver as openSqlite } from '../../src/datasources/sqlite/driver.js';
import { modelConfigSchema } from '../../src/llm/model-config.js';
import { openModels } from '../../src/llm/models.js';
import { createPromptRenderer } from '../../src/llm/prompt-renderer.js';
import { compileMetricQuery } from '../../src/semantic/compiler/compile.js';
import { loadSemanticModel } from '../../src/semantic/load/load-model.js';
import type { MetricEntry } from '../../src/semantic/load/model-file.js';
import { detectTimeStorage } from '../../src/semantic/load/time/detect-time-storage.js';
import { calendarAt } from '../../src/text/periods/calendar.js';
import { buildCompany, companyPath } from '../companies/build.js';
import { textOf } from './plain-prompt.js';

const { positionals, values: options } = parseArgs({
  allowPositionals: true,
  options: { 'no-comments': { type: 'boolean' }, 'no-questions': { type: 'boolean' }, keep: { type: 'string' } },
});
const [name, kept] = [positionals[0], options.keep];
const folder = kept ?? mkdtempSync(join(tmpdir(), 'tabletalk-draft-'));
const { company, config, data } = await buildCompany(name, folder);
const { timezone } = company;
const now = Date.parse(company.now);
const log = createLog('error');
const model = process.env.TEST_MODEL_URL && { baseUrl: process.env.TEST_MODEL_URL, model: 'local' };

const commented = options['no-comments'] ? {} : company.generate();
const openDriver = (settings) => {
  const driver = openSqlite(settings);
  const withComments = (table) => ({
    ...table,
    comment: commented[table.name]?.comment,
    columns: table.columns.map((column) => ({ ...column, comment: commented[table.name]?.columns[column.name][1] })),
  });
  const introspect = () => driver.introspect().then((found) => ({ ...found, tables: found.tables.map(withComments) }));
  return { ...driver, introspect };
};

const settings = { ...datasourceSchema.parse({ url: `sqlite:${data}` }), timezone };
const datasource = createDatasource(openDriver({ ...settings, timeoutMs: 60_000 }), settings, Date.now, {});
const schema = await datasource.schema();
const { dialect } = datasource;
const calendar = calendarAt(now, { timezone, weekStart: 1, fiscalYearStart: 1 });
const warnings: string[] = [];
const draft = await draftSemanticModel(schema.tables, datasource, calendar, {
  writer: model
    ? {
        models: openModels({ default: modelConfigSchema.parse(model) }, Date.now, {}),
        prompts: createPromptRenderer(log),
      }
    : undefined,
  onWarning: ({ text }) => warnings.push(text),
});
const semantic = join(folder, 'draft.yaml');
writeFileSync(semantic, formatModelDraft(draft, ''));

/** What a model file says, in forms that can be compared. A metric is its value over a recent quarter. */
async function readFacts(file: string) {
  const loaded = loadSemanticModel(file, schema, dialect);
  const settled = await detectTimeStorage(loaded, unrestrictedReader(datasource, schema, loaded));
  const reader = unrestrictedReader(datasource, schema, settled);
  const end = `${calendar.today.slice(0, 7)}-01`;
  const period = { start: `${new Date(Date.parse(end) - 80 * 864e5).toISOString().slice(0, 7)}-01`, end };
  const values = new Map<string, string>();
  for (const metric of settled.metrics) {
    const run = async () => {
      const context = { model: settled, schema, dialect, calendar, dataTimezone: timezone };
      return reader.read(compileMetricQuery({ metrics: [metric.name], period }, context).sql);
    };
    const result = await run().catch(() => undefined);
    if (result) values.set(metric.name, Number(result.rows[0]?.[0]).toPrecision(9));
  }
  const entries = Object.entries<MetricEntry>(parse(readFileSync(file, 'utf8')).metrics ?? {});
  const valuesOf = (test) => entries.flatMap(([key, entry]) => (test(entry, key) ? `${values.get(key)} ${key}` : []));
  const isTarget = (key: string) => entries.some(([, { target }]) => target === key);
  return {
    joins: settled.joins.map(({ from, columns, to }) => `${from}.${columns}>${to}`),
    times: settled.tables.flatMap(({ name: table, time }) => (time ? `${table}:${time.table}.${time.column}` : [])),
    amounts: valuesOf(
      (entry, key) =>
        entry.format === 'currency' && /^sum\(/.test(entry.sql) && !entry.overTime && !entry.between && !isTarget(key),
    ),
    balances: valuesOf(({ overTime }) => overTime === 'last'),
    targets: entries.flatMap(([key, { target }]) => (target ? `${values.get(key)}/${values.get(target)} ${key}` : [])),
    metrics: valuesOf(() => true),
  };
}
const [written, drafted] = [await readFacts(companyPath(name, 'semantic.yaml')), await readFacts(semantic)];
await datasource.close();

const lacking = (some: string[], others: string[]) =>
  some.filter((fact) => !others.some((other) => other.split(' ')[0] === fact.split(' ')[0]));
const missed = Object.fromEntries(
  Object.entries(written).map(([kind, facts]) => [
    kind,
    lacking(facts, drafted[/amounts|balances/.test(kind) ? 'metrics' : kind]),
  ]),
);
const otherJoins = lacking(drafted.joins, written.joins);
const wrongJoins = otherJoins.filter((each) => written.joins.some((own) => own.split('>')[0] === each.split('>')[0]));
for (const [kind, facts] of Object.entries(written))
  console.log(`${kind}: ${facts.length - missed[kind].length} of ${facts.length}`);
console.log(`joins to another table than the written model's: ${wrongJoins.length}`);
console.log(`joins from a column that the written model does not join: ${otherJoins.length - wrongJoins.length}`);
console.log(
  Object.entries(draft)
    .map(([section, entries]) => `${Object.keys(entries).length} ${section}`)
    .join(', '),
);
console.log(`warnings: ${warnings.length}\ndraft: ${hash('sha1', readFileSync(semantic)).slice(0, 8)}`);

const base = parse(readFileSync(config, 'utf8'));
base.agents[name].semantic = semantic;
writeFileSync(config, stringify({ ...base, ...(model && { models: { default: model, writer: model } }) }));
const runtime = await openRuntime(loadConfig(config, {}), { now: Date.now, log, openDriver });
const results: EvalCaseResult[] = [];
try {
  for (const dialogue of options['no-questions'] ? [] : readDialogues(companyPath(name, 'questions.jsonl'))) {
    const buildRequest = (each) => ({ agent: name, text: textOf(each), as: each.as, now });
    results.push(...(await runEvalDialogue(dialogue, { runtime, toActualAnswer: renderJson, buildRequest })));
  }
} finally {
  await runtime.close();
  if (!kept) rmSync(folder, { recursive: true });
}
if (kept) {
  writeFileSync(join(kept, 'differences.json'), JSON.stringify({ missed, otherJoins, warnings }, undefined, 1));
  writeFileSync(join(kept, 'results.jsonl'), results.map((each) => `${JSON.stringify(each)}\n`).join(''));
}

const needsModel = ({ usage, why }: EvalCaseResult) => Boolean(usage?.modelCalls) || /^needs_model/.test(why ?? '');
const count = (some: EvalCaseResult[]) => {
  const [right, wrong] = ['right', 'wrong'].map((kind) => some.filter(({ verdict }) => verdict === kind).length);
  return { questions: some.length, right, wrong, other: some.length - right - wrong };
};
console.table({
  'with no model': count(results.filter((each) => !needsModel(each))),
  'to the model': count(results.filter(needsModel)),
  all: count(results),
});
