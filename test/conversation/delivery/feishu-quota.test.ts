import { expect, it, onTestFinished } from 'vitest';
import { slackFake } from '../../fakes/slack/fake.js';
import { startChatHarness } from '../../support/chat-harness.js';
import { sampleProjectGrants, sqlModelReply } from '../../support/sample-project.js';

async function open(options = {}) {
  const harness = await startChatHarness('feishu', { agent: { access: sampleProjectGrants }, ...options });
  onTestFinished(harness.close);
  return { ...harness, metered: harness.fake.feishu.meteredCalls };
}

it('spends at most 6 metered calls on an answer, each with nothing cached, and none while idle', async () => {
  const { fake, model, finance, boss, east, intern, ask, settle, clock, service, metered } = await open({
    paced: true,
  });
  const [managers, mixed] = [
    [finance, boss],
    [east, intern],
  ].map((members) => fake.addChat({ members }));
  // Past the moment at which an unacknowledged question would get a progress card.
  model.otherwise(async () => {
    await new Promise((resolve) => setTimeout(resolve, 2000));
    return sqlModelReply('SELECT note, sum(amount) AS amount FROM orders GROUP BY note');
  });
  async function cost(say) {
    clock.aheadMs += 5 * 60_000;
    metered.length = 0;
    await ask(say);
    await settle();
    return metered.length;
  }
  expect({
    direct: await cost({ user: finance, text: 'revenue by region' }),
    group: await cost({ user: finance, chat: managers, text: 'revenue by customer' }),
    groupWithModel: await cost({ user: boss, chat: managers, text: 'which notes bring in most?' }),
    privately: await cost({ user: east, chat: mixed, text: 'units by product' }),
  }).toEqual({
    direct: expect.toBeOneOf([2, 3]),
    group: expect.toBeOneOf([4, 5]),
    groupWithModel: 5,
    privately: expect.toBeOneOf([5, 6]),
  });

  metered.length = 0;
  for (let minute = 0; minute < 30; minute++) {
    clock.aheadMs += 60_000;
    await service().runtime.people.refresh();
  }
  expect(metered).toEqual([]);
});

it('notices within a minute a member who came with no event', async () => {
  const { fake, finance, boss, intern, ask, clock } = await open();
  const chat = fake.addChat({ members: [finance, boss] });
  expect((await ask({ user: finance, chat, text: 'revenue' })).text).toContain('6,601');
  chat.members.push(intern);
  clock.aheadMs += 60_000;
  expect((await ask({ user: finance, chat, text: 'revenue' })).text).toContain('privately');
});

it('logs the scope that is missing when a chat cannot be read', async () => {
  const { fake, finance, ask, logs } = await open();
  fake.feishu.scopes.delete('im:chat:readonly');
  const reply = await ask({ user: finance, chat: fake.addChat({ members: [finance] }), text: 'revenue' });
  expect(reply.text).toContain('privately');
  expect(logs.find((line) => line.includes("A chat's members could not be read"))).toContain('im:chat:readonly');
});

it('stops at an exhausted quota, and tells the admins in the log, the console and on another bot', async () => {
  const slack = await slackFake({ rateLimits: false });
  onTestFinished(() => slack.close());
  slack.addUser({ email: 'boss@example.com' });
  const { fake, finance, configure, restart, settle, ask, service, logs } = await open();
  configure({
    config: { bots: { bot: { ...fake.botConfig('socket'), agent: 'sales' }, other: slack.botConfig('socket') } },
  });
  await restart();
  async function consolePage() {
    const signedIn = await fetch(service().signInLink, { redirect: 'manual' });
    const cookie = signedIn.headers
      .getSetCookie()
      .map((each) => each.split(';')[0])
      .join('; ');
    return (await fetch(`${service().url}/console/bots`, { headers: { cookie } })).text();
  }

  fake.feishu.quota = 0;
  const before = fake.calls.length;
  await fake.say({ user: finance, text: 'revenue by region' });
  await settle();
  expect(fake.calls.slice(before).filter(({ name }) => name.includes('/im/'))).toHaveLength(1);
  await slack.waitFor(({ text }) => text.includes('“bot” cannot reply'));
  expect(logs.filter((line) => line.includes('quota is used up'))).toHaveLength(1);
  expect(await consolePage()).toContain('cannot reply');

  fake.feishu.quota = Number.POSITIVE_INFINITY;
  await restart();
  await ask({ user: finance, text: 'revenue' });
  expect(await consolePage()).not.toContain('cannot reply');
});
