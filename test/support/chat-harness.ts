import { startService } from '../../adapters/cli/service.js';
import { createFeishuAdapter } from '../../adapters/feishu/adapter.js';
import { feishuBotChecks } from '../../adapters/feishu/bot-checks.js';
import { feishuAppSetup } from '../../adapters/feishu/setup.js';
import { createSlackAdapter } from '../../adapters/slack/adapter.js';
import { slackBotChecks } from '../../adapters/slack/bot-checks.js';
import { slackAppSetup } from '../../adapters/slack/setup.js';
import { loadConfig } from '../../src/app/config/load-config.js';
import { createLog } from '../../src/base/log.js';
import { type ChatFake, chatFakes, type FakeMessage, type FakeUser, isFinal, type Said } from '../fakes/chat-fakes.js';
import { openTestDriver } from './databases.js';
import { createSampleProject, type SampleProjectOptions } from './sample-project.js';

export const chatPlatforms = chatFakes.map(({ platform }) => platform);
export type ChatHarness = Awaited<ReturnType<typeof startChatHarness>>;

/** Starts the whole service in this process, with an adjustable clock and captured logs. */
export async function startServiceInProcess(file: string, clock = { aheadMs: 0 }, logs: string[] = [], paced = false) {
  return startService(
    async () => loadConfig(file, {}),
    {
      now: () => Date.now() + clock.aheadMs,
      log: createLog('debug', { write: (line) => void logs.push(line) }),
      openDriver: openTestDriver,
      apps: [slackAppSetup, feishuAppSetup],
      openChatAdapter: async (bot, context) =>
        bot.platform === 'feishu'
          ? createFeishuAdapter(bot, context, { paced })
          : createSlackAdapter(bot, context, { paced }),
      botChecks: async (bot) => (bot.platform === 'feishu' ? feishuBotChecks(bot) : slackBotChecks(bot)),
    },
    0,
  );
}

/** Starts the sample project, a fake chat platform with test users, and a bot connected to it. */
export async function startChatHarness(
  platform: string,
  options: SampleProjectOptions & { mode?: 'socket' | 'http'; bot?: object; paced?: boolean } = {},
) {
  const fake = (await chatFakes
    .find((each) => each.platform === platform)
    ?.startFake({ rateLimits: false })) as ChatFake;
  const bots = { bot: { ...fake.botConfig(options.mode ?? 'socket'), agent: 'sales', ...options.bot } };
  const project = await createSampleProject({ ...options, config: { bots, ...options.config } });
  const person = (name: string) => fake.addUser({ name, email: `${name.toLowerCase()}@example.com` });
  const people = {
    east: person('East'),
    south: person('South'),
    finance: person('Finance'),
    boss: person('Boss'),
    deputy: person('Deputy'),
    intern: person('Intern'),
  };
  const clock = { aheadMs: 0 };
  const logs: string[] = [];

  async function start() {
    const started = await startServiceInProcess(project.file, clock, logs, options.paced);
    if (options.mode === 'http') fake.deliverTo(`${started.url}/bots/bot/events`);
    return started;
  }
  let service = await start();

  /** The first finished message to be posted once `act` has begun. */
  async function next(act: () => Promise<unknown>, where: (message: FakeMessage) => unknown = () => true) {
    const before = new Set(fake.messages);
    await act();
    return fake.waitFor((message) => !before.has(message) && isFinal(message) && where(message));
  }

  return {
    ...project,
    ...people,
    fake,
    clock,
    logs,
    next,
    isFinal,
    service: () => service,
    /** The bot's reply where the question was asked, with the question as `said`. */
    async ask(say: Parameters<ChatFake['say']>[0]) {
      let said = {} as Said;
      const reply = await next(
        async () => (said = await fake.say(say)),
        (message) => message.chatId === said.chatId,
      );
      return Object.assign(reply, { said });
    },
    /** The new message that a click brings. */
    press: (click: Parameters<ChatFake['click']>[0]) => next(() => fake.click(click)),
    inbox: (user: FakeUser) => fake.messagesIn(fake.directChat(user)),
    /** Until every turn that is due has been worked on and delivered. */
    async settle() {
      const { store } = service.runtime;
      while ((await store.turns.backlog()) > 0) await new Promise((resolve) => setTimeout(resolve, 20));
    },
    audit: (filter = {}) => service.runtime.store.audit.search({ limit: 1000, ...filter }),
    async restart() {
      await service.close();
      service = await start();
    },
    async close() {
      await service.close();
      await fake.close();
      await project.remove();
    },
  };
}
