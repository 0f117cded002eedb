import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import type { DataReader } from '../../../src/access/access.js';
import type { EvalCase } from '../../../src/app/eval/cases.js';
import { loadExpectedResults } from '../../../src/app/eval/expected-results.js';
import { type ActualAnswer, judgeAnswer } from '../../../src/app/eval/judge-answer.js';
import { createTestReader } from '../../support/data-reader.js';
import { testEngines } from '../../support/databases.js';

const setup = `
  CREATE TABLE players (id INTEGER PRIMARY KEY, name VARCHAR(9), score INTEGER, phone VARCHAR(20));
  INSERT INTO players VALUES (1, 'a', 9, '10055550001'), (2, 'b', 5, '10055550002'), (3, 'c', 5, '10055550003'),
    (4, 'd', 5, '10055550004'), (5, 'e', 1, '10055550005');`;
const names = 'SELECT name FROM players';
const ranked = `${names} ORDER BY score DESC`;
const reply = { status: 'answered', route: 'sql', text: '', sql: null, error: null };

for (const engine of testEngines)
  describe.skipIf(engine.missing)(`judging on ${engine.name}`, () => {
    let database: Awaited<ReturnType<typeof engine.create>>;
    let reader: DataReader;
    beforeAll(async () => {
      database = await engine.create(setup);
      reader = await createTestReader(database);
    });
    afterAll(() => database.drop());

    it.each<[string, string | Partial<EvalCase>, string, string]>([
      ['Who plays?', names, 'SELECT score, name FROM players ORDER BY id DESC', 'right'],
      ['Names and scores', 'SELECT name, score FROM players', names, 'wrong'],
      ['Who plays?', ranked, `${names} ORDER BY id DESC`, 'right'],
      ['Who plays?', { sql: ranked, ordered: true }, `${names} ORDER BY id DESC`, 'wrong'],
      ['Rank the players', ranked, `${names} ORDER BY score`, 'wrong'],
      ['按得分从最高到最低列出', ranked, `${names} ORDER BY score`, 'wrong'],
      ['Rank the players', `${ranked};`, `${names} ORDER BY score DESC, id % 2 DESC`, 'right'],
      ['Rank the players', `${ranked}, id`, `${names} ORDER BY score DESC, id DESC`, 'wrong'],
      ['Rank the players', ranked, `${names} ORDER BY score = 5 DESC, id`, 'wrong'],
      ['Four winners', `${ranked} LIMIT 4`, `${names} WHERE score > 1 ORDER BY score`, 'wrong'],
      ['Two winners', `${ranked} LIMIT 2`, `${ranked}, id DESC LIMIT 2`, 'right'],
      ['Two winners', `${ranked} LIMIT 2`, `${names} WHERE id IN (1, 5) ORDER BY id`, 'wrong'],
      ['Who has 7?', `${names} WHERE score = 7`, `${names} WHERE id = 70`, 'unproven'],
      ['Who has 7?', `${names} WHERE score = 7`, `${names}  WHERE score = 7`, 'right'],
      ['Who has 7?', `${names} WHERE score = 7`, names, 'wrong'],
      ['How many have 7?', { rows: [['0']] }, 'SELECT count(*) FROM players WHERE id = 70', 'unproven'],
      ['Phone of a', 'SELECT phone FROM players WHERE id = 1', 'SELECT phone FROM players WHERE id < 2', 'unproven'],
      ['Mean score', { rows: [['4.33']] }, 'SELECT avg(score) FROM players WHERE id IN (1, 5)', 'wrong'],
      ['Mean score', { rows: [['6.33']] }, 'SELECT avg(score) FROM players WHERE id < 4', 'right'],
      ['Who plays?', { sql: 'SELECT nothing FROM players', alternatives: ['SELECT 2', names] }, ranked, 'right'],
      ['Who will win?', { sql: null }, `${names} WHERE id = 70`, 'wrong'],
    ])('%s %j, answered by %s, is %s', async (question, gold, sql, verdict) => {
      const expected = await loadExpectedResults(
        (typeof gold === 'string' ? { sql: gold } : gold) as EvalCase,
        question,
        reader,
      );
      expect((await judgeAnswer({ ...reply, ...(await reader.read(sql)), sql }, expected)).verdict).toBe(verdict);
    });
  });

it('proves nothing by two results that were cut off', async () => {
  const result = { columns: [{ name: 'n', type: 'number' as const }], rows: [['1']], truncated: true };
  const expected = { result, ordered: false, tieBreakVariants: async () => [] };
  expect((await judgeAnswer({ ...reply, ...result }, [expected])).verdict).toBe('unproven');
  expect((await judgeAnswer({ ...reply, ...result, truncated: false }, [expected])).verdict).toBe('wrong');
});

it.each([
  ['refused', 'cannot_answer', 'right'],
  ['clarify', undefined, 'right'],
  ['chat', undefined, 'unproven'],
  ['needs_model', undefined, 'unproven'],
  ['failed', 'model_unusable', 'unproven'],
  ['failed', 'model_unreachable', 'failed'],
  ['refused', 'token_budget', 'failed'],
])('counts %s (%s), where declining was expected, as %s', async (status, code, verdict) => {
  const given = { ...reply, status, error: code && { code, message: '' }, columns: [], rows: [], truncated: false };
  expect((await judgeAnswer(given as ActualAnswer, [])).verdict).toBe(verdict);
});

it.each([
  ['fen for yuan', '1250', { scale: 0.01 }, '12.5', 'right'],
  ['percent for a fraction', '12.5', { format: 'percent' }, '0.125', 'right'],
  ['a hundred times a plain number', '1250', {}, '12.5', 'wrong'],
] as const)('judges an expected value in %s', async (_, gold, details, cell, verdict) => {
  const columns = [{ name: 'n', type: 'number' as const }];
  const expected = {
    result: { columns, rows: [[gold]], truncated: false },
    ordered: false,
    tieBreakVariants: async () => [],
  };
  const actual = { ...reply, columns, rows: [[cell]], truncated: false, columnDetails: [details] };
  expect((await judgeAnswer(actual, [expected])).verdict).toBe(verdict);
});
