import { describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { buildSampleCards } from '../../../cards/sample-cards.js';
import { databaseOn } from '../../app/drafting/drafted.js';
import { shopSql } from '../../app/importers/imported.js';
import { chatFakes } from '../../fakes/chat-fakes.js';
import { feishuFake } from '../../fakes/feishu/fake.js';
import { slackFake } from '../../fakes/slack/fake.js';
import { testEngines } from '../../support/databases.js';
import { createTempFolder } from '../../support/temp-folder.js';
import { botOnFake } from '../shared/bot-on-fake.js';
import { answer } from '../shared/sample-cards.js';

async function checkOn(startFake) {
  const { url } = await databaseOn(testEngines[0], shopSql);
  const bot = await botOnFake(startFake, { started: false });
  const config = {
    datasources: { shop: { url } },
    agents: { shop: { datasource: 'shop' } },
    bots: { team: bot.config },
  };
  const { run } = createTempFolder({ 'tabletalk.yaml': stringify(config) });
  async function check(...flags: string[]) {
    const { code, stdout } = await run(['check', ...flags]);
    return { code, marked: (mark: string) => stdout.split('\n').filter((line) => line.startsWith(mark)) };
  }
  return { ...bot, check };
}

it('says what a Feishu app lacks: a release, then scopes, then optional scopes', async () => {
  const { fake, check } = await checkOn(feishuFake);
  fake.developerConsole.createApp();
  expect((await check()).marked('✗')).toEqual([expect.stringMatching(/no released bot.*release a version/)]);
  fake.developerConsole.release();
  const [lacking] = (await check()).marked('✗');
  expect(lacking).toMatch(/lacks the scopes im:message.p2p_msg:readonly, .*im:chat:readonly/);
  fake.developerConsole.importScopes(/\{.*\}/.exec(lacking)[0]);
  fake.feishu.scopes.delete('im:message.group_msg');
  const { code, marked } = await check();
  expect([code, marked('!')]).toEqual([0, [expect.stringMatching(/im:message.group_msg.*files in groups/)]]);
  fake.feishu.quota = 0;
  expect((await check()).marked('✗')).toEqual([expect.stringContaining('99991403')]);
});

it('names the Slack scopes that the app lacks', async () => {
  const { fake, check } = await checkOn(slackFake);
  fake.slack.scopes = ['app_mentions:read', 'chat:write'];
  expect((await check()).marked('✗')).toEqual([
    expect.stringContaining('lacks the scopes channels:history, channels:read'),
  ]);
});

it('has a sample of every kind of block and every tone', () => {
  const cards = Object.values(buildSampleCards('zh-CN'));
  const kinds = new Set(cards.flatMap(({ blocks }) => blocks.map(({ kind }) => kind)));
  expect(kinds).toEqual(new Set([...answer.blocks.map(({ kind }) => kind), 'link']));
  expect(new Set(cards.map(({ tone }) => tone)).size).toBe(5);
});

describe.each(chatFakes)('check --send on $platform', ({ startFake }) => {
  it('posts the samples to a chat, with real charts, and reports what was refused', async () => {
    const { fake, chat, check } = await checkOn(startFake);
    expect((await check('--send', chat.id)).code).toBe(0);
    expect(fake.messagesIn(chat).map(({ form }) => form)).toEqual([...Array(6).fill('card'), 'file']);
    expect(fake.messages.flatMap(({ images }) => images.map((png) => String(png.subarray(1, 4))))).toEqual([
      'PNG',
      'PNG',
    ]);
    expect(fake.messages.flatMap(({ markup }) => markup)).toEqual([expect.stringContaining('https://example.com/')]);

    fake.refuseCards(1);
    const { code, marked } = await check('--send', 'ana@example.com');
    const refusal = /an answer with a chart.*refused the message.*(parse card json err|unsupported type)/;
    expect([code, marked('✗')]).toEqual([2, [expect.stringMatching(refusal)]]);
  });

  it('says so when the bot is not in the chat', async () => {
    const { fake, check } = await checkOn(startFake);
    const { marked } = await check('--send', `${fake.addChat().id}0`);
    expect([marked('✗'), fake.messages]).toEqual([[expect.stringContaining('No working bot reaches')], []]);
  });
});
