import { readFileSync } from 'node:fs';
import { expect, it, onTestFinished } from 'vitest';
import { digest } from '../../src/base/digest.js';
import { migrate } from '../../src/store/migrate.js';
import { sampleProjectModel } from '../support/sample-project.js';
import { storeBackends } from '../support/servers.js';
import { type Fixture, fixtureOffice, fixturePath } from './fixture.js';
import { engineOn, placeFor } from './samples.js';

const { madeAt, rows }: Fixture = JSON.parse(readFileSync(fixturePath(1), 'utf8'));
const [byModel, byMatcher] = ['How many things', 'revenue in May'].map(
  (words) => rows.turns.find(({ state }) => String(state).includes(words)) as Record<string, string>,
);
const [modelEntry, matcherEntry] = [byModel, byMatcher].map(({ memory }) => JSON.parse(memory).recent[0]);
const revenueWithout = (value: string) => ({
  kind: 'metric',
  query: { metrics: ['revenue'], filters: [{ field: 'customer', op: 'not_in', values: [value] }] },
});
const example = { kind: 'sql', author: 'example', sql: 'SELECT name FROM products' };

/** `shows` is on the schedule's card and no other. `turn` created it, and is left out if it has expired. */
const cases = [
  { shows: 'OwnWords', turn: { followUp: false, earlier: [modelEntry] }, inGroup: true },
  { shows: 'AfterMatcher', turn: { followUp: true, earlier: [matcherEntry] }, inGroup: true },
  { shows: 'InTitle', title: 'revenue without InTitle', inGroup: true },
  { shows: 'Kettle', title: 'What is on the shelf?', query: example, inGroup: true },
  { shows: 'AfterModel', turn: { followUp: true, earlier: [modelEntry, matcherEntry] }, inGroup: false },
  { shows: 'AfterUnknown', turn: { followUp: true, earlier: [] }, inGroup: false },
  { shows: 'Unsaid', inGroup: false },
  { shows: 'ByModel', title: 'revenue without ByModel', route: 'metric', inGroup: false },
];

for (const kind of storeBackends()) {
  it.skipIf(kind.missing)(
    `keeps format 1's schedules in the group if no model had a part, in ${kind.name}`,
    async () => {
      const harness = await fixtureOffice();
      onTestFinished(harness.close);
      const { finance, group, fake } = harness;
      const { url } = await placeFor(kind);
      const engine = await engineOn(url);
      await migrate(engine, 1);
      const insert = (table: string, values: object) =>
        engine.db
          .replaceInto(table as never)
          .values(values as never)
          .execute();
      for (const table of ['turns', 'bindings']) await insert(table, rows[table]);
      const turnRow = (id: string, more: object) => ({
        ...byMatcher,
        seq: undefined,
        id,
        event_key: id,
        thread: id,
        ...more,
      });

      for (const { shows, title = 'in total', turn, route = 'direct', query = revenueWithout(shows) } of cases) {
        const id = digest(shows);
        const schedule = {
          id,
          agent: 'sales',
          bot: 'bot',
          homeChat: group.id,
          recurrence: { every: 'day', at: [9, 0] },
          owner: { id: byMatcher.sender, name: 'Finance' },
          place: { kind: 'chat', chatId: group.id, direct: false },
          language: 'en',
          title,
          query,
          carried: { route, sources: [] },
          createdAt: madeAt,
        };
        await insert('records', { kind: 'schedule', name: id, value: JSON.stringify(schedule), revision: 1 });
        const event = {
          kind: 'fire',
          scheduleId: id,
          key: `fire ${id}`,
          chatId: '',
          senderId: byMatcher.sender,
          at: madeAt,
        };
        const run = {
          event: JSON.stringify(event),
          state: null,
          memory: null,
          status: 'waiting',
          lease: null,
          attempts: 0,
          due_at: madeAt,
        };
        await insert('turns', turnRow(digest(event.key), run));
        if (!turn) continue;
        const state = JSON.stringify({ ...JSON.parse(byMatcher.state), query, followUp: turn.followUp });
        const recent = [...turn.earlier, { ...matcherEntry, turnId: id, query }];
        await insert(
          'turns',
          turnRow(id, { state, memory: JSON.stringify({ ...JSON.parse(byMatcher.memory), recent }) }),
        );
      }

      harness.clock.aheadMs = madeAt - Date.now();
      harness.write('model.yaml', {
        ...sampleProjectModel,
        examples: [{ question: cases[3].title, sql: example.sql }],
      });
      harness.configure({ config: { store: url } });
      await harness.restart();
      await harness.settle();
      const shownIn = (messages: typeof fake.messages) =>
        cases.flatMap(({ shows }) => (messages.some(({ text }) => text.includes(shows)) ? shows : []));
      const expected = (inGroup: boolean) => cases.flatMap((each) => (each.inGroup === inGroup ? each.shows : []));
      expect(shownIn(fake.messagesIn(group))).toEqual(expected(true));
      expect(shownIn(harness.inbox(finance))).toEqual(expected(false));
    },
  );
}
