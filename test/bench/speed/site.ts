import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { type ChatFake, chatFakes, type FakeMessage, isFinal } from '../../fakes/chat-fakes.js';
import { type FakeModel, startFakeModel } from '../../fakes/model.js';
import { startChild } from './child.js';
import { type Data, scratch } from './data.js';

export type Site = Awaited<ReturnType<typeof openSite>>;

/** The service in a process of its own, with both bots on the fakes' long connections. */
export async function openSite(data: Data, options: { model?: FakeModel; timezone?: string; now?: number } = {}) {
  const { model = await startFakeModel(), timezone, now } = options;
  const [feishu, slack] = await Promise.all(chatFakes.map(({ startFake }) => startFake({ rateLimits: false })));
  const bots = { feishu: feishu.botConfig('socket'), slack: slack.botConfig('socket') };
  const { file, store } = configure(data, model, bots, timezone);
  const aheadMs = now ? now - Date.now() : 0;
  // A question's periods count from the time of its event.
  feishu.feishu.now = () => Date.now() + aheadMs;
  const service = await startChild('service.mjs', [file, `${aheadMs}`]);
  const { url, signInLink, key } = service.greeting;

  async function api(body: object) {
    const headers = { authorization: `Bearer ${key}`, 'content-type': 'application/json' };
    return (await fetch(`${url}/api/v1/ask`, { method: 'POST', headers, body: JSON.stringify(body) })).json();
  }

  return {
    ...{ model, feishu, slack, file, store, url, signInLink, key, api, pid: service.pid },
    /** The statements run and the charts drawn since the last call. */
    done: (): Promise<{ queries: string[]; specs: object[] }> => service.ask({}),
    async close() {
      await service.close();
      await Promise.all([feishu.close(), slack.close(), model.close()]);
    },
  };
}

/** No result is cached and nobody is rate-limited; all else is as it comes. */
export function configure(
  data: Data,
  model?: FakeModel,
  bots: Record<string, object> = {},
  timezone = 'Asia/Shanghai',
) {
  const folder = mkdtempSync(join(scratch, 'site-'));
  const [file, store] = [join(folder, 'tabletalk.yaml'), `sqlite:${join(folder, 'state.db')}`];
  const config = {
    timezone,
    store,
    models: model ? { default: model.config, transcription: model.config } : {},
    datasources: { data: { url: `sqlite:${data.file}`, cache: '0s' } },
    // Each interface asks the same questions, and must pay for its own model call.
    agents: { data: { datasource: 'data', reuseReadings: false, ...data.agent } },
    // Left to itself, it would look for the machine's Docker.
    sandbox: { kind: 'bubblewrap' },
    limits: { questionsPerMinute: 1_000_000 },
    bots: Object.fromEntries(Object.entries(bots).map(([name, bot]) => [name, { ...bot, agent: 'data' }])),
  };
  writeFileSync(file, stringify(config));
  return { file, store };
}

/** A new person in a direct chat with the bot. Each act gives the finished message that it brings. */
export function personOn(fake: ChatFake, who: Parameters<ChatFake['addUser']>[0] = {}) {
  const user = fake.addUser(who);
  const { id: chat } = fake.directChat(user);
  async function next(act: () => Promise<unknown>, wanted: (message: FakeMessage) => unknown = () => true) {
    const since = performance.now();
    await act();
    return fake.waitFor(
      (message) =>
        message.chatId === chat && (message.history.at(-1)?.at ?? 0) > since && isFinal(message) && wanted(message),
      300_000,
    );
  }
  const say = (said: Omit<Parameters<ChatFake['say']>[0], 'user'>, wanted?: (message: FakeMessage) => unknown) =>
    next(() => fake.say({ ...said, user }), wanted);
  return {
    user,
    chat,
    say,
    press: (message: FakeMessage, label: string | RegExp, wanted?: (message: FakeMessage) => unknown) =>
      next(() => fake.click({ user, message, label }), wanted),
    chart: async (text: string) => charted(await say({ text })),
  };
}

/** A refusal is quick, and must never be timed as an answer. */
export function answered<T extends { status?: unknown }>(reply: T) {
  if (reply.status !== 'answered') throw new Error(`Not answered: ${JSON.stringify(reply)}`);
  return reply;
}

export function answerCard(card: FakeMessage) {
  if (!card.buttons.some(({ label }) => label === '👍')) throw new Error(`Not answered: ${card.text}`);
  return card;
}

export function charted(card: FakeMessage) {
  if (card.images.length === 0) throw new Error(`A card has no chart: ${card.text}`);
  return card;
}
