import { beforeAll, describe, expect, it } from 'vitest';
import type { AuditRecord } from '../../../src/access/audit-record.js';
import { buildUsageReport } from '../../../src/app/admin/usage-report.js';
import { openStore, type Store } from '../../../src/store/store.js';
import { databaseEngines } from '../../support/databases.js';

describe.each(
  databaseEngines.filter(({ name, missing, variant }) => !missing && !variant && /sqlite|mysql/.test(name)),
)('in $name', (engine) => {
  let store: Store;
  let now = 0;
  const config = { timezone: 'Asia/Shanghai', weekStart: 1, fiscalYearStart: 1 };
  const services = () => ({ store, now: () => now, getConfig: () => config });

  beforeAll(async () => {
    const database = await engine.create();
    store = await openStore(database.url, () => now);
    const base = {
      traceId: 't',
      action: 'ask',
      person: 'p',
      bot: 'b',
      chatId: 'c',
      agent: 'sales',
      outcome: 'answer',
    };
    const add = (time: string, ms: number | undefined, more: Partial<AuditRecord>) => {
      now = Date.parse(`2026-03-${time}+08:00`);
      return store.audit.append({ ...base, steps: ms ? [{ step: 'all', ms }] : undefined, ...more });
    };
    const usage = { modelCalls: 1, promptTokens: 900, completionTokens: 100 };
    await add('01T23:59', 20, { route: 'direct', question: '100% of revenue' });
    await add('01T23:59', 1, { outcome: 'small_talk', question: 'hi' });
    await add('01T23:59', 900, { outcome: 'cannot_answer', question: 'Churn  by plan', usage });
    await add('02T00:00', 1234, { route: 'sql', usage, email: 'Ana@example.com' });
    await add('02T00:00', 800, { outcome: 'needs_model', question: 'churn by plan', agent: 'other' });
    for (const outcome of ['good', 'good', 'good', 'bad'])
      await add('02T09:00', undefined, { action: 'rate', outcome });
    return async () => {
      await store.close();
      await database.drop();
    };
  });

  it('usage is counted by the configured zone’s days, the same way twice', async () => {
    const report = await buildUsageReport(services(), 3);
    expect(report.total).toEqual({
      questions: 4,
      tokens: 2000,
      directShare: 0.25,
      likedShare: 0.75,
      medianMs: 800,
      p95Ms: 1200,
    });
    expect(report.days.map(({ day, questions, directShare }) => [day, questions, directShare])).toEqual([
      ['2026-02-28', 0, undefined],
      ['2026-03-01', 2, 0.5],
      ['2026-03-02', 2, 0],
    ]);
    expect(report.unanswered).toEqual([{ question: 'churn by plan', count: 2 }]);
    expect(await buildUsageReport(services(), 3)).toEqual(report);
    expect((await buildUsageReport(services(), 3, 'other')).total.questions).toBe(1);
  });

  it('a search takes its text literally, and pages through records of one moment', async () => {
    const found = async (filter: object) => (await store.audit.search({ limit: 50, ...filter })).length;
    const filters = [{ text: '%' }, { text: 'CHURN' }, { text: 'churn', agent: 'other' }, { email: 'ana@EXAMPLE.com' }];
    expect(await Promise.all(filters.map(found))).toEqual([1, 2, 1, 1]);
    const paged = await store.audit.search({ limit: 2 });
    for (const _ of [1, 2, 3, 4]) paged.push(...(await store.audit.search({ limit: 2, after: paged.at(-1) })));
    expect(paged.map(({ seq }) => seq)).toEqual([9, 8, 7, 6, 5, 4, 3, 2, 1]);
  });
});
