import { expect, it, onTestFinished } from 'vitest';
import { hasLeftCompany, recordApiKeyOwners } from '../../src/app/runtime/departed-people.js';
import { identifyCaller } from '../../src/conversation/inbox/call.js';
import { clientOf } from '../adapters/web/api/client.js';
import { chatPlatforms, startChatHarness } from '../support/chat-harness.js';
import { sampleProjectGrants } from '../support/sample-project.js';

async function open(platform: string) {
  const harness = await startChatHarness(platform, { agent: { access: sampleProjectGrants } });
  onTestFinished(harness.close);
  return harness;
}

it.each(chatPlatforms)(
  'keeps a person’s grants through a moment’s failure of %s, and gives no more after it',
  async (platform) => {
    const { fake, east, finance, ask } = await open(platform);
    fake.fail('500', { on: 'lookup', times: 2 });
    expect((await ask({ user: east, text: 'revenue' })).text).toContain('600.60');
    fake.fail('500', { on: 'lookup', times: 1000 });
    expect((await ask({ user: finance, text: 'revenue' })).text).not.toContain('6,601');
  },
);

it('refuses the key of a leaver known only by a Feishu Mail address, after a restart and in an outage', async () => {
  const { fake, service, restart } = await open('feishu');
  fake.feishu.mailDomain = 'example.com';
  const leaver = fake.addUser({ email: 'gone@example.com', departments: ['sales'] });
  await clientOf(service(), 'gone');
  await recordApiKeyOwners(service().runtime);
  expect(await hasLeftCompany(service().runtime, 'gone@example.com')).toBe(false);
  Object.assign(leaver, { deactivated: true });
  await restart();

  const [gone, reports] = [await clientOf(service(), 'gone'), await clientOf(service(), 'reports')];
  expect(await gone.ask({ text: 'list price' })).toMatchObject({ error: { code: 'outsider' } });
  expect(await reports.ask({ text: 'list price' })).toMatchObject({ status: 'answered' });
  fake.fail('500', { on: 'lookup', times: 1000 });
  expect(await hasLeftCompany(service().runtime, 'gone@example.com')).toBe(true);
  const withoutBots = { ...service().runtime, channels: new Map() };
  const overStdio = { ...withoutBots, hasLeftCompany: (email: string) => hasLeftCompany(withoutBots, email) };
  expect((await identifyCaller(overStdio, { via: 'mcp', as: 'gone@example.com' })).identity.outsider).toBe(true);
});
