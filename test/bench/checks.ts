// How often each check objects to gold SQL, which is right, so that every objection counts as a false alarm.
// npx tsx test/bench/checks.ts [--list] [SET…]      defog needs TEST_POSTGRES_URL
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { createCompanyPeriods } from '../../src/agent/company-periods.js';
import { ignoreProblem, Problem } from '../../src/base/problem.js';
import { checkSql } from '../../src/checks/check-sql.js';
import { diagnoseEmptyResult, isEmptyResult } from '../../src/checks/diagnose-empty-result.js';
import { checkFigureSources } from '../../src/checks/figure-sources.js';
import { findResultDoubt } from '../../src/checks/result-doubts.js';
import { checkNullTimes } from '../../src/checks/time/check-null-times.js';
import { findPeriods } from '../../src/text/periods/find-periods.js';
import { buildCompany, companyPath } from '../companies/build.js';
import { loadTestAgentData, openSqliteTestFile, testCalendar } from '../support/agent-data.js';
import { testEngines } from '../support/databases.js';
import { sharedPath } from '../support/prerequisites.js';

const { values: flags, positionals } = parseArgs({ options: { list: { type: 'boolean' } }, allowPositionals: true });
const folder = mkdtempSync(join(tmpdir(), 'tabletalk-checks-'));
const postgres = testEngines.find(({ name }) => name === 'postgres');
const company = (name) => ({
  file: companyPath(name, 'questions.jsonl'),
  open: async () => openSqliteTestFile((await buildCompany(name, folder)).data),
  models: { [name]: companyPath(name, 'semantic.yaml'), [`${name}, no model`]: undefined },
});
const publicSet = (name, open) => ({
  file: sharedPath('data/questions', `${name}.jsonl`),
  open,
  models: { [name]: undefined },
});
const sets = {
  restaurants: company('restaurants'),
  lender: company('lender'),
  spider: publicSet('spider', (db) => openSqliteTestFile(sharedPath('data/databases/spider', `${db}.sqlite`))),
  ...(postgres?.missing === false && {
    defog: publicSet('defog-postgres', (db) =>
      postgres.create(readFileSync(sharedPath('data/databases/defog', `${db}.postgres.sql`), 'utf8')),
    ),
  }),
};

/** The names of the checks that object, each with what it says. A follow-up keeps the period of `thread`. */
async function findObjections({ question, sql, now }, setting, namedPeriods, thread, run) {
  const { reader } = setting;
  const calendar = { ...testCalendar((now ?? new Date().toISOString()).slice(0, 10)), namedPeriods };
  const found = findPeriods(question, calendar, thread.period);
  const asked = found.periods.map(({ period }) => period);
  const isKept = thread.period && [thread.period.start, thread.period.end].every((day) => !day || sql.includes(day));
  const periods = asked.length === 0 && isKept ? [thread.period] : asked;
  thread.period = periods[0];
  thread.texts.push(question, ...periods.map(({ start }) => start?.slice(0, 4) ?? ''));
  const objections = new Map<string, string>();
  const attempt = async (check) => {
    try {
      for (const { kind, repair } of (await check()) ?? []) objections.set(kind, repair);
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      objections.set(`refused: ${error.code}`, error.message);
    }
  };
  const context = { periods, calendar, inherited: asked.length === 0, unresolvedPeriod: found.unresolved.length > 0 };
  await attempt(() =>
    checkFigureSources(sql, [...thread.texts, ...reader.model.terms.map(({ means }) => means)], reader),
  );
  await attempt(() => checkSql(sql, { ...setting, ...context }));
  await attempt(async () => {
    // What the guard refuses, such as a sort on a masked column, is not a matter for the checks.
    const guarded = ignoreProblem(() => reader.guard(sql, 'free'));
    if (!guarded) return [];
    const result = await run(guarded);
    const cause = isEmptyResult(result) && (await diagnoseEmptyResult(sql, { reader, calendar, dataTimezone: 'UTC' }));
    const repair = !cause?.isThreshold && findResultDoubt(result, guarded.columns);
    return [...checkNullTimes(sql, result, reader), ...(repair ? [{ kind: 'result sent back', repair }] : [])];
  });
  return objections;
}

const counts: Record<string, Record<string, number>> = { queries: {} };
function count(row: string, column: string) {
  counts[row] ??= {};
  counts[row][column] = (counts[row][column] ?? 0) + 1;
}

for (const [name, { file, open, models }] of Object.entries(sets)) {
  if (positionals.length > 0 && !positionals.includes(name)) continue;
  const lines = readFileSync(file, 'utf8').trim().split('\n');
  // Spider's wta_1 is shared without its rows.
  const questions = lines.map((line) => JSON.parse(line)).filter(({ sql, db }) => sql && db !== 'wta_1');
  for (const db of new Set(questions.map((each) => each.db))) {
    const database = await open(db);
    try {
      for (const [column, modelFile] of Object.entries(models)) {
        const setting = await loadTestAgentData(database, modelFile);
        const namedPeriods = await createCompanyPeriods(setting.reader.model.periods ?? [], () => setting.reader)();
        const threads = new Map();
        for (const each of questions.filter((question) => question.db === db)) {
          const thread = threads.get(each.dialogue) ?? { texts: [] };
          if (each.dialogue) threads.set(each.dialogue, thread);
          const run = (guarded) => database.driver.query(guarded);
          const objections = await findObjections(each, setting, namedPeriods, thread, run);
          for (const row of ['queries', ...objections.keys(), ...(objections.size > 0 ? ['any'] : [])])
            count(row, column);
          if (flags.list && objections.size > 0)
            console.log(column, each.id, each.question, '\n   ', each.sql, '\n   ', [...objections].join('\n    '));
        }
      }
    } finally {
      await database.drop();
    }
  }
}
rmSync(folder, { recursive: true });

const { queries, any = {}, ...checks } = counts;
const rates = (row: Record<string, number>) =>
  Object.fromEntries(
    Object.entries(queries).map(([column, all]) => [
      column,
      row[column] ? `${row[column]} (${((100 * row[column]) / all).toFixed(1)}%)` : 0,
    ]),
  );
console.log('A check that is not listed never objected.');
console.table({
  queries,
  ...Object.fromEntries([...Object.entries(checks).sort(), ['any', any]].map(([name, row]) => [name, rates(row)])),
});
