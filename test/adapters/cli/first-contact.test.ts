import { once } from 'node:events';
import { expect, it, onTestFinished } from 'vitest';
import { databaseOn } from '../../app/drafting/drafted.js';
import { chatFakes } from '../../fakes/chat-fakes.js';
import { startFakeModel } from '../../fakes/model.js';
import { spawnCommand } from '../../support/command.js';
import { testEngines } from '../../support/databases.js';
import { createTempFolder } from '../../support/temp-folder.js';
import { readingAccount } from './account.js';

const [, mysql] = testEngines;
const ordersSql = `
  CREATE TABLE orders (id INTEGER PRIMARY KEY, region VARCHAR(20), amount DECIMAL(12,2), ordered_on DATE);
  INSERT INTO orders VALUES (1, 'East', 100.10, '2025-04-10'), (2, 'East', 200.20, '2025-05-10'), (3, 'South', 50, '2025-05-11');`;

for (const { platform, startFake } of chatFakes) {
  it.skipIf(mysql.missing)(`gets from a new ${platform} app to an answer by the steps that init prints`, async () => {
    const { url } = await readingAccount(mysql, await databaseOn(mysql, ordersSql), 'secret');
    const [fake, model] = await Promise.all([startFake(), startFakeModel({ vendor: 'kimi', alwaysThinks: true })]);
    onTestFinished(() => Promise.all([fake.close(), model.close()]));
    model.otherwise(() => ({ kind: 'sql', sql: 'SELECT region, sum(amount) AS amount FROM orders GROUP BY region' }));
    const ana = fake.addUser({ name: 'Ana', email: 'ana@example.com' });
    const { run, read, write, cwd } = createTempFolder();
    const { baseUrl, apiKey, model: name } = model.config;
    const flags = ['--platform', platform, '--model', name, '--model-url', baseUrl];
    const { stdout } = await run(['init', url, ...flags], { OPENAI_API_KEY: apiKey });
    const listed = (heading: string) => `${stdout}\n`.split(`\n${heading}:\n`)[1].split('\n\n')[0];
    const bot = fake.botConfig('socket');
    const keep = (variable: string, value: string) => write('.env', `${read('.env')}${variable}=${value}\n`);

    let answer = { text: '', images: [] };
    const actions: [RegExp, () => unknown][] = [
      [/Create a custom app/, () => fake.developerConsole.createApp()],
      [/paste the scopes/, () => fake.developerConsole.importScopes(listed('Scopes'))],
      [
        /paste the manifest/,
        () => Object.assign(fake.slack, { scopes: JSON.parse(listed('Manifest')).oauth_config.scopes.bot }),
      ],
      [/FEISHU_APP_ID/, () => keep('FEISHU_APP_ID', bot.appId)],
      [/FEISHU_APP_SECRET/, () => keep('FEISHU_APP_SECRET', bot.appSecret)],
      [/SLACK_BOT_TOKEN/, () => keep('SLACK_BOT_TOKEN', bot.botToken)],
      [/SLACK_APP_TOKEN/, () => keep('SLACK_APP_TOKEN', bot.appToken)],
      [
        /uncomment the bot/,
        () => {
          const [head, bots] = read('tabletalk.yaml').split('# bots:');
          write('tabletalk.yaml', `${head}bots:${bots.replace(/^# /gm, '')}    apiUrl: ${bot.apiUrl}\n`);
        },
      ],
      [
        /`tabletalk serve`/,
        async () => {
          const server = spawnCommand(['serve', '--port', '0'], { cwd });
          onTestFinished(async () => void (server.kill() && (await once(server, 'close'))));
          await once(server.stdout, 'data');
        },
      ],
      [
        /add the events/,
        () => fake.developerConsole.subscribe(`${listed('Events')} ${listed('Callback')}`.match(/\S+/g)),
      ],
      [/release a version/, () => fake.developerConsole.release()],
      [
        /check --send YOUR_EMAIL/,
        async () => {
          const checked = await run(['check', '--send', ana.email]);
          expect(checked.stdout).not.toMatch(/^[✗!]/m);
          expect(checked.code).toBe(0);
        },
      ],
      [
        /mention it with a question/,
        async () => {
          const chat = fake.addChat({ members: [ana], hasBot: false });
          await fake.botJoins(chat);
          const question = await fake.say({ user: ana, chat, text: 'where does our money come from?' });
          answer = await fake.waitFor((message) => fake.isReply(message, question) && message.text.includes('East'));
        },
      ],
    ];
    for (const step of stdout.match(/^ {2}\d\. .*/gm)) {
      const todo = actions.filter(([pattern]) => pattern.test(step));
      expect(todo, step).not.toEqual([]);
      for (const [, act] of todo) await act();
    }
    expect([answer.text, answer.images.length]).toEqual([expect.stringContaining('300.3'), 1]);
    expect(model.calls.at(-1)).toMatchObject({ thinkingTokens: 6000, refused: undefined });
  });
}
