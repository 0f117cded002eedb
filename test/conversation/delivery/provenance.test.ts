import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { anonymousMember } from '../../../src/access/people/people.js';
import { tableRowSources } from '../../../src/agent/provenance/list-sources.js';
import { maySeeProvenance } from '../../../src/agent/provenance/may-see.js';
import { scheduleRecords } from '../../../src/conversation/schedules/schedule.js';
import type { ModelCall } from '../../fakes/model.js';
import { type ChatHarness, chatPlatforms, startChatHarness } from '../../support/chat-harness.js';
import { sampleProjectGrants, sqlModelReply } from '../../support/sample-project.js';

const privately = /replied to you privately/;
const stock = sqlModelReply('SELECT name FROM products');
const prices = { kind: 'metric', metrics: ['list_price'], by: ['product'] };
const isPrivate = /SECRET|Denver|bonuses|cost|6000\.55|6601/;

/** Says "LEAK" and a sum if it was shown anything private, and copies none of it. */
function paraphrase({ prompt }: ModelCall) {
  const sum = (prompt.match(/\d+\.\d+/g) ?? []).reduce((total, each) => total + Number(each), 7);
  return isPrivate.test(prompt) ? `LEAK${Math.round(sum * 3)}` : 'plain';
}

describe.each(chatPlatforms)('what a prompt held decides who sees the reply on %s', (platform) => {
  let harness: ChatHarness;
  beforeAll(async () => {
    harness = await startChatHarness(platform, { agent: { access: sampleProjectGrants, approval: { when: [] } } });
    mkdirSync(join(harness.folder, 'notes'));
    harness.write('notes/policy.md', '# Clearance\n\nClearance means SECRET dumping.\n');
    harness.configure({ agent: { knowledge: 'notes', knowledgeWho: { '.': 'finance' } } });
    await harness.restart();
    return harness.close;
  });
  beforeEach(async () => {
    harness.model.reset();
    harness.clock.aheadMs += 3_600_000;
    await harness.ask({ user: harness.finance, text: 'forget everything' });
  });
  function group(members = [harness.finance, harness.intern]) {
    const chat = harness.fake.addChat({ members });
    return {
      chat,
      say: (text: string) => harness.ask({ user: members[0], chat, text }),
      seen: () => JSON.stringify(harness.fake.messagesIn(chat)),
    };
  }
  const lastPrivate = () => harness.inbox(harness.finance).at(-1)?.text;
  const rememberDenver = () =>
    harness.ask({ user: harness.finance, text: 'remember that we are closing the Denver plant, so leave it out' });

  it.each([
    ['SQL', (word: string) => sqlModelReply(`SELECT name, '${word}' AS a FROM products`, { title: word })],
    ['chat', (word: string) => ({ kind: 'chat', text: word })],
    ['a clarification', (word: string) => ({ kind: 'clarify', question: word })],
    ['a filter', (word: string) => ({ ...prices, filters: [{ field: 'product', op: 'not_in', values: [word] }] })],
    ['an error', (word: string) => ({ kind: 'plan', steps: [{ id: 'a', do: sqlModelReply(`SELECT {{${word}.a}}`) }] })],
    [
      'a plan',
      (word: string) => ({
        kind: 'plan',
        title: word,
        steps: ['a', 'b'].map((id) => ({ id, title: word, do: stock })),
      }),
    ],
  ])('shows no trace of private things in %s', async (_kind, reply) => {
    harness.model.otherwise((call) => reply(paraphrase(call)));
    const [first, second] = [group(), group()];
    await first.say('revenue by region');
    await first.say('What do we stock?');
    expect(harness.model.calls[0].prompt).not.toMatch(isPrivate);
    await rememberDenver();
    expect((await second.say('What do we stock?')).text).toMatch(privately);
    expect(first.seen() + second.seen()).not.toContain('LEAK');
  });

  it('answers an ordinary question in the group with one call, and the values that all may see', async () => {
    harness.model.replies(stock);
    expect((await group().say('What do we stock?')).text).toContain('Teapot');
    expect(harness.model.calls.map(({ prompt }) => prompt)).toEqual([expect.stringContaining('"Kettle"')]);
  });

  it('keeps arithmetic on a private answer private, in its thread and outside it', async () => {
    const { finance, model, ask } = harness;
    model.otherwise(({ prompt }) =>
      prompt.includes('6000.55') ? sqlModelReply('select count(*) * 330464 from products') : { kind: 'cannot' },
    );
    const { say, seen } = group();
    const note = await say('revenue by region');
    expect((await ask({ user: finance, replyTo: note, text: 'add the top two together' })).text).toMatch(privately);
    expect([lastPrivate(), model.calls.length]).toEqual([expect.stringMatching(/991,?392/), 1]);

    await say('revenue by region');
    expect((await say('add the top two together')).text).toMatch(privately);
    expect([lastPrivate(), model.calls.length]).toEqual([expect.stringMatching(/991,?392/), 3]);
    expect(seen()).not.toMatch(/991,?392/);
  });

  it('honours a private preference, and publishes only a compiled card that the question accounts for', async () => {
    await rememberDenver();
    const words = { title: 'Without Denver', assumption: 'The plant in Colorado is left out' };
    const ask = async (text: string, query: object) => {
      harness.model.replies({ ...prices, ...words, ...query });
      return (await group().say(text)).text;
    };
    const card = await ask('What does a kettle go for?', {
      filters: [{ field: 'product', op: 'in', values: ['Kettle'] }],
    });
    expect(card).toMatch(/Kettle[\s\S]*a preference/);
    expect(card).not.toMatch(/Denver|Colorado/);
    for (const query of [
      { filters: [{ field: 'product', op: 'not_in', values: ['Denver'] }] },
      { filters: [{ field: 'list_price', op: '<', values: [991392] }] },
      { limit: 1392 },
    ]) {
      expect(await ask('What do things go for?', query)).toMatch(privately);
      expect(lastPrivate()).toContain('Colorado');
    }
    expect(harness.model.calls.filter(({ prompt }) => !prompt.includes('Denver'))).toEqual([]);
  });

  it('keeps the record through a direct follow-up and a schedule', async () => {
    const { model, settle, clock, finance } = harness;
    await rememberDenver();
    model.replies({ ...prices, filters: [{ field: 'product', op: 'not_in', values: ['Denver'] }] });
    const { say, seen } = group();
    await say('What do things go for?');
    await harness.ask({ user: finance, text: 'forget everything' });
    expect((await say('top 2')).text).toMatch(privately);
    expect((await say('send this every day at 9')).text).toMatch(privately);
    const before = harness.inbox(finance).length;
    clock.aheadMs += 24 * 3_600_000;
    await settle();
    expect([harness.inbox(finance).length, lastPrivate()]).toEqual([before + 1, expect.stringContaining('Denver')]);
    expect(seen()).not.toContain('Denver');
    const schedules = scheduleRecords(harness.service().runtime.store);
    for (const id of (await schedules.all()).keys()) await schedules.remove(id);
  });

  it('sends privately what was stored with no record', async () => {
    const { model, settle, clock, fake } = harness;
    model.replies(stock);
    const { say, chat } = group();
    await say('what do we stock');
    expect((await say('send this every day at 9')).text).toContain('Teapot');
    const schedules = scheduleRecords(harness.service().runtime.store);
    const [[id, schedule]] = await schedules.all();
    async function nextRun() {
      clock.aheadMs += 24 * 3_600_000;
      await settle();
      return fake.messagesIn(chat).at(-1)?.text;
    }
    expect(await nextRun()).toContain('Teapot');
    await schedules.put(id, { ...schedule, savedState: { route: 'sql' } });
    expect(await nextRun()).toMatch(privately);
    await schedules.remove(id);
  });

  it('applies the rule to knowledge, also between people with the same grants', async () => {
    const { finance, boss, model } = harness;
    model.otherwise((call) => ({ kind: 'chat', text: paraphrase(call) }));
    const { say, seen } = group([finance, boss]);
    expect((await say('What is clearance?')).text).toMatch(privately);
    expect((await say('Should kettles go on clearance?')).text).toMatch(privately);
    expect(seen()).not.toMatch(/LEAK|SECRET/);
  });

  it('counts an error that names the asker’s own tables', async () => {
    harness.model.replies(sqlModelReply('SELECT * FROM bonusez'), stock);
    expect((await group().say('What do we stock?')).text).toMatch(privately);
  });

  it('shows what came from a table that was renamed since only to people with the reader’s grants', async () => {
    const { workspace } = harness.service().runtime;
    const [asker, peer, other] = ['finance', 'managers', 'nobody'].map((name) => ({
      ...anonymousMember,
      groups: { [name]: {} },
    }));
    const sources = tableRowSources('bonuses', ['reason'], (await workspace.agent('sales')).getAccess(asker));
    await harness.database.exec('ALTER TABLE bonuses RENAME TO old_bonuses');
    await (await workspace.datasource('firm')).refresh(true);
    const context = { agent: await workspace.agent('sales'), asker };
    expect(context.agent.schema.tables.map(({ name }) => name)).not.toContain('bonuses');
    for (const source of sources) {
      expect(await maySeeProvenance([peer], [source], context)).toBe(true);
      expect(await maySeeProvenance([other], [source], context)).toBe(false);
    }
  });
});
