import { sql } from 'kysely';
import { describe, expect, it } from 'vitest';
import { agentStateSchema } from '../../src/agent/state.js';
import { digest } from '../../src/base/digest.js';
import { migrate } from '../../src/store/migrate.js';
import { storeBackends } from '../support/servers.js';
import { engineOn, placeFor, type StoreKind } from './samples.js';

const period = { start: '2026-01-01', end: '2026-02-01' };
// People choose the names of metrics, so one may be named like a stored key.
const query = { kind: 'metric', query: { metrics: ['works'], period } };
const run = {
  title: 'aside',
  description: { works: { names: ['least'] } },
  query,
  sql: 'select 1',
  periods: [period],
  tables: ['orders'],
};
const plan = [{ id: 'a', title: 'think', do: { kind: 'sql', sql: 'select 1' } }];
const scope = {
  tables: ['orders'],
  sensitive: [],
  estimate: 1,
  bounds: [{ period, filters: ['f'], reads: ['orders'] }],
};
const recurrence = { every: 'week', days: [1], at: [9, 0] };
const result = { columns: [{ name: 'n', type: 'number' }], rows: [['1'], [null]], truncated: false };
const findings = [{ kind: 'data_ends', lastDay: '2026-01-20', certain: true, repair: '' }];

/** The same values in both formats. */
function samples(format: 1 | 2) {
  const name = (before: string, after: string) => (format === 1 ? before : after);
  const dropped = format === 1 ? { sources: [{ word: 'East', sql: 'select 2', authorship: 'defined' }] } : {};
  const notes = [{ kind: 'small_groups', [name('least', 'minGroupSize')]: 5 }];
  const answer = {
    ...run,
    kind: 'answer',
    route: 'metric',
    result,
    coverage: {},
    definitions: [],
    notes,
    followUps: [],
    cited: [],
  };
  const analysis = { kind: 'analysis', notes };
  const granted = {
    scope,
    by: 'boss',
    until: 9,
    [name('own', 'selfApproved')]: true,
    [name('standing', 'recurring')]: true,
  };
  const request = {
    kind: 'approval',
    question: 'q',
    reasons: ['asked'],
    steps: [{ [name('works', 'queryRuns')]: [run] }],
    scope,
    decider: 'asker',
    revisable: true,
  };
  const clarify = { kind: 'clarify', text: '', by: 'matcher', [name('lacks', 'missing')]: 'period', options: [] };
  const shown = { route: 'direct', findings, [name('phrase', 'periodPhrase')]: 'last month' };
  const history = {
    recent: [{ turnId: 't', question: 'q', fingerprint: 'f', inGroup: true, shown, plan, ...dropped }],
    earlier: ['e'],
  };
  const schedule = {
    recurrence,
    query,
    [name('moving', 'relativePeriod')]: { phrase: 'last month', period },
    [name('carried', 'savedState')]: { route: 'metric', ...dropped, [name('approved', 'approval')]: granted },
  };
  function state(step: string, intent: object, waitingFor?: object) {
    const groups = {
      request: {
        question: 'q',
        language: 'en',
        asOf: 1,
        [name('errand', 'intent')]: intent,
        directOnly: true,
        clarifications: [{ asked: 'a', reply: 'r' }],
        revisions: [{ sql: 's', comment: 'c' }],
      },
      thread: { history, preferences: [{ text: 'p', swap: { from: 'a', to: 'b' } }] },
      generation: {
        [name('drafted', 'modelWritten')]: true,
        lastReply: 'l',
        attempts: [{ reply: 'r', error: 'e' }],
        problem: { code: 'sql_invalid', message: 'm' },
        failed: ['d1'],
        [name('sentBack', 'repairRequested')]: ['d2'],
        ...(format === 1 && { lookedFor: 'refunds' }),
        [name('mends', 'repairCount')]: 1,
        [name('looks', 'extensionCount')]: 2,
      },
      interpretation: {
        ...shown,
        query,
        plan,
        followUp: true,
        widened: false,
        title: 't',
        assumption: 'a',
        chart: 'line',
        ...dropped,
        [name('applied', 'appliedPreferences')]: ['p'],
        cited: ['c'],
      },
      approval: { [name('mustApprove', 'requiredReasons')]: ['asked'], [name('approved', 'granted')]: granted },
      result: { [name('reuse', 'reuseTurnId')]: 't', fresh: true, fetched: { result, at: 1, cached: false, key: 'k' } },
    };
    return {
      step,
      ...(format === 1 ? Object.assign({}, ...Object.values(groups)) : groups),
      usage: { modelCalls: 1, promptTokens: 2, completionTokens: 3 },
      ...(waitingFor && { [name('outcome', 'waitingFor')]: waitingFor }),
    };
  }
  const event = (kind: string) => ({ kind, key: `${kind} id` });
  const actions = [{ kind: name('regardless', 'answer_without_file') }, { kind: 'ask', text: 'regardless' }];
  const send = (content: object) => ({ kind: 'send', reply: { content, actions, schedule } });
  return {
    turns: [
      {
        event: event(name('fire', 'schedule_due')),
        state: state(
          name('vet', 'validate_plan'),
          { kind: 'schedule', [name('wish', 'request')]: { recurrence } },
          request,
        ),
      },
      {
        event: event(name('canvass', 'ask_approvers')),
        state: state(name('think', 'generate'), { kind: 'double_check', first: answer }),
      },
      {
        event: { ...event('call'), [name('errand', 'intent')]: { kind: 'sql' } },
        state: state('match', { kind: 'sql' }, clarify),
      },
      {
        event: { ...event('post'), reply: { content: answer, actions } },
        state: state(name('analyse', 'run_plan'), { kind: 'answer' }),
      },
      // More than one batch.
      ...Array.from({ length: 250 }, (_, at) => ({
        event: event(`message${at}`),
        state: state(name('errand', 'apply_intent'), { kind: 'answer' }),
      })),
    ],
    history,
    outbox: [
      {
        kind: name('aside', 'private_reply'),
        private: send(answer),
        note: send({ kind: 'notice' }),
        ifUnreached: { content: clarify, actions },
      },
      { ...send(request), kind: 'update', message: { actions } },
      { kind: 'enqueue', turn: { event: event(name('announce', 'update_cards')) } },
      send({ kind: 'double_check', first: answer, second: answer }),
      send({ kind: 'file', answer }),
      send({ kind: 'report', findings: analysis }),
      send({ kind: 'sql', [name('work', 'queryRun')]: run, findings }),
      send({ kind: 'schedules', schedules: [schedule, { recurrence }] }),
      ...Array.from({ length: 250 }, () => send(clarify)),
    ],
    card: { actions },
    approval: { [name('fetched', 'polled')]: true, request },
    records: {
      [name('agent-home', 'agent-origin')]: 'file',
      [name('sighting', 'employment')]: { left: false },
      review: { moving: 1 },
      schedule,
    },
    entries: { 'analysis:t': analysis, 'first:t': answer, 'other:t': answer.notes.map(() => ({ least: 1 })) },
  };
}

async function storeOfFormat1(kind: StoreKind) {
  const place = await placeFor(kind);
  const engine = await engineOn(place.url);
  await migrate(engine, 1);
  const insert = (table: string, rows: object[]) =>
    engine.db
      .insertInto(table as never)
      .values(rows as never)
      .execute();
  const json = JSON.stringify;
  const { turns, history, outbox, card, approval, records, entries } = samples(1);
  const common = { bot: 'bot', chat_id: 'chat', created_at: 0 };
  await insert(
    'turns',
    turns.map(({ event, state }, at) => ({
      ...common,
      id: digest(at),
      event_key: digest('bot', event.key),
      thread: digest(at),
      sender: 'ana',
      status: 'done',
      due_at: 0,
      line_at: 0,
      event: json(event),
      state: json(state),
      memory: json(history),
    })),
  );
  await insert(
    'outbox',
    outbox.map((item, position) => ({ turn_id: digest(0), position, letter: json(item) })),
  );
  await insert('messages', [{ ...common, message_id: 'm', reply_id: 'r', turn_id: digest(0), card: json(card) }]);
  await insert('approvals', [{ id: digest(0), approval: json(approval), created_at: 0 }]);
  await insert(
    'records',
    Object.entries(records).map(([kind, value]) => ({ kind, name: 'n', value: json(value), revision: 1 })),
  );
  await insert(
    'entries',
    Object.entries(entries).map(([name, value]) => ({ name, value: json(value), expires_at: 2 * place.clock.now })),
  );
  return { ...place, engine };
}

async function expectFormat2({ open }: Awaited<ReturnType<typeof storeOfFormat1>>) {
  const store = await open();
  const { turns, history, outbox, card, approval, records, entries } = samples(2);
  for (const [at, { event, state }] of turns.entries()) {
    const turn = await store.turns.get(digest(at));
    expect([turn?.event, turn?.state, turn?.memory]).toEqual([event, state, history]);
    expect(agentStateSchema.parse(turn?.state)).toEqual(state);
  }
  expect((await store.outbox.list(digest(0))).map(({ item }) => item)).toEqual(outbox);
  expect(await store.messages.listForTurn(digest(0))).toMatchObject([card]);
  expect((await store.approvals.get(digest(0)))?.approval).toEqual(approval);
  for (const [kind, value] of Object.entries(records)) expect(await store.records(kind).get('n')).toEqual(value);
  for (const [name, value] of Object.entries(entries)) expect(await store.entries.get(name)).toEqual(value);
  const sameRun = { ...turns[0].event, chatId: '', senderId: 'ana' };
  expect(await store.turns.add({ bot: 'bot', thread: digest(0), event: sameRun as never })).toBeUndefined();
}

for (const kind of storeBackends()) {
  describe.skipIf(kind.missing)(`the upgrade to format 2 in ${kind.name}`, () => {
    it('rewrites every kind of stored value, and nothing that people named', async () => {
      await expectFormat2(await storeOfFormat1(kind));
    });

    it('is finished at the next start if it was cut short', async () => {
      const place = await storeOfFormat1(kind);
      let batches = 0;
      // Stops between the two batches of the outbox, when all turns have been rewritten.
      const writeBatch: typeof place.engine.writeBatch = (...args) =>
        ++batches === 4 ? Promise.reject(new Error('Cut short')) : place.engine.writeBatch(...args);
      await expect(migrate({ ...place.engine, writeBatch })).rejects.toThrow('Cut short');
      expect((await sql`select version from store_format`.execute(place.engine.db)).rows).toEqual([{ version: 1 }]);
      await expectFormat2(place);
    });
  });
}
