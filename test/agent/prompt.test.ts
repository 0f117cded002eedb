import { beforeAll, beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { Served } from '../fakes/model.js';
import { type RequestHarness, startRequestHarness } from '../support/request-harness.js';
import { sqlModelReply } from '../support/sample-project.js';

const count = sqlModelReply('SELECT COUNT(*) FROM customers');
const question = 'How big is the client list?';
let project: RequestHarness;
beforeAll(async () => {
  project = await startRequestHarness();
  return project.close;
});
beforeEach(() => {
  project.model.reset();
  project.clock.aheadMs += 60_000;
});

describe('the prompt', () => {
  const promptOf = async (text: string) => {
    project.model.replies({ kind: 'cannot' });
    await project.ask(text);
    return project.model.calls.at(-1)?.prompt;
  };

  it('gives tables as DDL, and keeps the spaces around its template’s tags', async () => {
    const prompt = await promptOf(question);
    expect(prompt).toContain('FOREIGN KEY (order_id) REFERENCES orders(id)');
    expect(prompt).toContain('ordered_on date /* dates its rows; 2025-04 to 2025-05 */');
    expect(prompt).toContain('{{a.column}} stands');
    expect(prompt).toContain('Otherwise write the simplest SQLite query');
  });

  it('says how a time is stored, and a reply that ignores it is sent back', async () => {
    const moreSql = 'CREATE TABLE visits (seen INTEGER, year TEXT); INSERT INTO visits VALUES (20250310, 2025)';
    const other = await startRequestHarness({ moreSql, semantic: { tables: { visits: { time: 'seen' } } } });
    onTestFinished(other.close);
    const where = (test: string) => sqlModelReply(`SELECT COUNT(*) FROM visits WHERE ${test}`);
    other.model.replies(where('seen >= :start'), where('year >= :start'), where('seen BETWEEN 20250301 AND 20250331'));
    expect((await other.ask('Footfall in March 2025?')).rows).toEqual([['1']]);
    const { prompt } = other.model.calls[2];
    expect(prompt).toContain('seen integer /* dates its rows; days written as 20240131; 2025-03 to 2025-03 */');
    expect(prompt).toContain('visits.year holds years');
  });

  it('shows a key of several columns', async () => {
    const other = await startRequestHarness({
      moreSql: 'CREATE TABLE targets (team TEXT, yr INTEGER, PRIMARY KEY (team, yr))',
    });
    onTestFinished(other.close);
    other.model.replies({ kind: 'cannot' });
    await other.ask(question);
    expect(other.model.calls[0].prompt).toContain('targets (team text, yr integer, PRIMARY KEY (team, yr));');
  });

  it('keeps a column’s description inside its comment', async () => {
    const moreSql = "COMMENT ON COLUMN bonuses.reason IS 'paid */, secret text /* x'";
    const other = await startRequestHarness({ engine: 'duckdb', moreSql });
    onTestFinished(other.close);
    other.model.replies({ kind: 'cannot' });
    await other.ask(question);
    expect(other.model.calls[0].prompt).toContain('/* paid *\\u002f, secret text \\u002f* x;');
  });

  it('lists no stored values in a repair where small groups are withheld', async () => {
    const other = await startRequestHarness({ agent: { minGroupSize: 2 } });
    onTestFinished(other.close);
    const unheard = sqlModelReply("SELECT COUNT(*) FROM orders WHERE region = 'zzz'");
    other.model.replies(unheard, { fits: false }, { kind: 'cannot' });
    await other.ask(question);
    const repair = other.model.calls.at(-1).prompt;
    expect(repair).toContain('has no value "zzz"');
    expect(repair).not.toContain('The stored values');

    other.model.replies(sqlModelReply("SELECT COUNT(*) FROM customers WHERE name = 'Acmee'"), 'no verdict');
    expect((await other.ask(question)).notes).toContain('customers.name has no value “Acmee”.');
  });

  it('starts the same for every question, with the whole semantic model', async () => {
    const prefixes = new Set<string>();
    for (const text of [question, 'how is business?', '华东的 Kettle 咋样', 'export the odd clients'])
      if (await promptOf(text)) prefixes.add(project.model.calls.at(-1).body.messages[0].content);
    expect([...prefixes]).toEqual([
      expect.stringMatching(/revenue \(销售额; What was paid\).*"华东" = East.*Who are our/s),
    ]);
  });

  it('is made shorter if the server finds it too long', async () => {
    const filler = Array.from({ length: 150 }, (_, n) => `CREATE TABLE t${n} (${'a_long_name'.repeat(20)} BLOB);`);
    const other = await startRequestHarness({ moreSql: filler.join(''), agent: { valuesToModel: false } });
    onTestFinished(other.close);
    const tooLong = new Served({ status: 400, error: 'This exceeds the context length.' });
    other.model.otherwise(({ prompt }) => (prompt.length > 25_000 ? tooLong : count));
    expect(await other.ask(question)).toMatchObject({ rows: [['2']], usage: { modelCalls: 2 } });
  });

  it('says when it is asked', async () => {
    expect(await promptOf(question)).toMatch(/^Now: Sunday 2025-06-15 \d\d:00, \S+\. Weeks start on Monday\.$/m);
  });
});

describe('a reply that points at the period', () => {
  const asked = 'What did the tills ring up in April 2025?';
  const bounds = "ordered_on >= '2025-04-01' AND ordered_on < '2025-05-01'";

  it.each([`COUNT(*) AS "March's"`, "COUNT(*) AS `March's`", "COUNT(*) -- March's\n", "/* March's */ COUNT(*)"])(
    'gets its dates after a lone apostrophe: %s',
    async (item) => {
      const limited = (test) => `SELECT ${item} FROM orders WHERE ${test} AND 'a' = 'a'`;
      project.model.replies(sqlModelReply(limited('ordered_on >= :start AND ordered_on < :end')));
      expect(await project.ask(asked)).toMatchObject({ sql: limited(bounds), usage: { modelCalls: 1 } });
    },
  );

  it('gets its dates from code, and other text stays as it is', async () => {
    project.model.replies(
      sqlModelReply("SELECT 'a :start', COUNT(*) FROM orders WHERE ordered_on >= :start AND ordered_on < ':end'"),
    );
    expect(await project.ask(asked)).toMatchObject({
      sql: `SELECT 'a :start', COUNT(*) FROM orders WHERE ${bounds}`,
      period: { start: '2025-04-01', end: '2025-05-01' },
      usage: { modelCalls: 1 },
    });
  });

  it('does so in the steps of a plan too', async () => {
    const step = (id: string) => ({ id, do: { kind: 'metric', metrics: ['revenue'], period: 'asked' } });
    project.model.replies({ kind: 'plan', steps: [step('a'), step('b')] });
    const { pending } = await project.ask(`${asked} Show me the plan first`);
    expect(pending?.plan?.[1].sql).toMatch(/>= '2025-04-01'[^<]*< '2025-05-01'/);
  });

  it('is sent back when the question has no period', async () => {
    project.model.replies({ kind: 'metric', metrics: ['revenue'], period: 'asked' }, count);
    expect(await project.ask(question)).toMatchObject({ rows: [['2']], usage: { modelCalls: 2 } });
  });
});
