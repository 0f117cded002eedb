// What the checks on SQL find in the public sets' gold queries, which are mostly right: nearly all of it is false alarm.
// npx tsx test/bench/checks.ts [--list]      defog needs TEST_POSTGRES_URL
import { readFileSync } from 'node:fs';
import { Problem } from '../../src/base/problem.js';
import { checkSql } from '../../src/checks/check-sql.js';
import { findPeriods } from '../../src/text/periods/find-periods.js';
import { loadTestAgentData, openSqliteTestFile, testCalendar } from '../support/agent-data.js';
import { testEngines } from '../support/databases.js';
import { sharedPath } from '../support/prerequisites.js';

const postgres = testEngines.find(({ name }) => name === 'postgres');
const calendar = testCalendar(new Date().toISOString().slice(0, 10));
const sets = {
  spider: (db) => openSqliteTestFile(sharedPath('data/databases/spider', `${db}.sqlite`)),
  ...(postgres?.missing === false && {
    'defog-postgres': (db) =>
      postgres.create(readFileSync(sharedPath('data/databases/defog', `${db}.postgres.sql`), 'utf8')),
  }),
};

for (const [set, open] of Object.entries(sets)) {
  const lines = readFileSync(sharedPath('data/questions', `${set}.jsonl`), 'utf8')
    .trim()
    .split('\n');
  const questions = lines.map((line) => JSON.parse(line));
  const counts = { queries: questions.length, unparsed: 0, 'with a certain finding': 0, 'with only doubts': 0 };
  const times = [];
  for (const db of new Set(questions.map((each) => each.db))) {
    const database = await open(db);
    try {
      const setting = await loadTestAgentData(database);
      for (const { id, question, sql } of questions.filter((each) => each.db === db)) {
        const { periods, unresolved } = findPeriods(question, calendar);
        const asked = { periods: periods.map(({ period }) => period), unresolvedPeriod: unresolved.length > 0 };
        const began = performance.now();
        const findings = await checkSql(sql, { ...setting, ...asked, calendar }).catch((error) => {
          if (!(error instanceof Problem)) throw error;
          counts.unparsed += 1;
          return [];
        });
        times.push(performance.now() - began);
        if (findings[0]) counts[findings[0].certain ? 'with a certain finding' : 'with only doubts'] += 1;
        if (findings[0] && process.argv.includes('--list')) {
          console.log(
            id,
            findings.map(({ kind, certain }) => kind + (certain ? '!' : '?')).join(),
            question,
            '\n   ',
            sql,
          );
        }
      }
    } finally {
      await database.drop();
    }
  }
  console.log(set, { ...counts, 'median ms': Number(times.sort((a, b) => a - b)[times.length >> 1]?.toFixed(2)) });
}
