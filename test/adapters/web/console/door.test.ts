import fastify from 'fastify';
import { afterEach, beforeAll, describe, expect, it } from 'vitest';
import { consolePages } from '../../../../adapters/web/console/menu.js';
import { consoleRoutes } from '../../../../adapters/web/console/routes.js';
import { createOperatorLogin } from '../../../../adapters/web/operator-login.js';
import { createSignInLink } from '../../../../src/app/admin/sign-in.js';
import { type ChatHarness, startChatHarness, startServiceInProcess } from '../../../support/chat-harness.js';
import { asOperator, signedIn, visitorOf } from './visitor.js';

let harness: ChatHarness;
const routes: { method: string; url: string }[] = [];
const agent = { approval: { approvers: ['deputy@example.com'] } };

beforeAll(async () => {
  harness = await startChatHarness('feishu', { agent });
  const probe = fastify();
  probe.addHook('onRoute', ({ method, url }) => void (method !== 'HEAD' && routes.push({ method: `${method}`, url })));
  await probe.register(
    consoleRoutes(harness.service().runtime as never, createOperatorLogin(harness.service().runtime.store.entries)),
  );
  await probe.close();
  return harness.close;
});
afterEach(() => {
  harness.clock.aheadMs = 0;
});

const guarded = () => routes.filter(({ url }) => !/^\/console\/(assets\/[\w.-]+|sign-out)$/.test(url));
const visit = (visitor: ReturnType<typeof visitorOf>, { method, url }: (typeof routes)[number]) =>
  method === 'GET' ? visitor.get(url) : visitor.post(url);

describe('every route', () => {
  it('needs a login', async () => {
    expect(guarded().length).toBeGreaterThan(40);
    const forger = await asOperator(harness.service());
    for (const [name, value] of forger.jar) forger.jar.set(name, `9${value}`);
    for (const visitor of [visitorOf(harness.service()), forger])
      for (const route of guarded()) expect((await visit(visitor, route)).status, route.url).toBe(401);
  });

  it('refuses a change from another site', async () => {
    const boss = await signedIn(harness.service(), harness.boss);
    for (const { url } of routes.filter(({ method }) => method === 'POST'))
      for (const headers of [{}, { origin: 'http://127.0.0.1:1' }, { 'sec-fetch-site': 'same-site' }])
        expect((await boss.post(url, {}, headers as Record<string, string>)).status, url).toBe(403);
  });

  it('answers an admin’s empty request with a page, and changes nothing', async () => {
    const boss = await signedIn(harness.service(), harness.boss);
    const before = await harness.audit();
    for (const route of guarded()) expect((await visit(boss, route)).status, route.url).toBeLessThan(500);
    for (const { name } of consolePages) expect((await boss.get(name)).status, name).toBe(200);
    expect(await harness.audit()).toEqual(before);
  });

  it('is closed to an approver, but for reviews and approvals', async () => {
    const deputy = await signedIn(harness.service(), harness.deputy);
    for (const route of guarded().filter(({ url }) => /^\/console\/(?!session|sign-in)\w/.test(url)))
      expect((await visit(deputy, route)).status === 403, route.url).toBe(!/\/(reviews|approvals)/.test(route.url));
    expect((await deputy.get('/console')).location).toBe('/console/reviews');
    expect((await deputy.get('/')).status).toBe(401);
  });
});

describe('a one-time link', () => {
  const linkFor = (person: { id: string }) => createSignInLink(harness.service().runtime, person);

  it('survives previews, works once, and is stored only as a hash', async () => {
    const link = await linkFor(harness.boss);
    const stored = JSON.stringify([...(await harness.service().runtime.store.records('sign-in').all())]);
    expect(stored).not.toContain(new URL(link).searchParams.get('code'));
    const preview = visitorOf(harness.service());
    expect((await preview.get(link)).text).toContain('Continue as Boss');
    expect((await preview.get('usage')).status).toBe(401);

    const racers = await Promise.all([1, 2, 3].map(() => visitorOf(harness.service()).post(link)));
    expect(racers.map(({ status }) => status).sort()).toEqual([303, 401, 401]);
    expect((await harness.audit())[0]).toMatchObject({ action: 'sign_in', email: 'boss@example.com' });
  });

  it('lasts ten minutes, and lets in no plain employee', async () => {
    const [late, interns] = [await linkFor(harness.boss), await linkFor(harness.intern)];
    expect((await visitorOf(harness.service()).post(interns)).status).toBe(403);
    harness.clock.aheadMs = 10 * 60_000;
    expect((await visitorOf(harness.service()).post(late)).text).toContain('more than 10 minutes old');
  });

  it('works in another process', async ({ onTestFinished }) => {
    const { search } = new URL(await linkFor(harness.boss));
    const other = await startServiceInProcess(harness.file);
    onTestFinished(async () => {
      await other.close();
      await harness.restart();
    });
    const boss = visitorOf(other);
    await boss.post(`sign-in${search}`);
    expect((await boss.get('agents')).status).toBe(200);
  });
});

describe('a session', () => {
  it('expires', async () => {
    const boss = await signedIn(harness.service(), harness.boss);
    harness.clock.aheadMs = 12 * 3_600_000;
    expect((await boss.get('agents')).status).toBe(401);
  });

  it('expires for the operator too', async () => {
    const operator = await asOperator(harness.service());
    expect((await operator.get('agents')).status).toBe(200);
    harness.clock.aheadMs = 12 * 3_600_000;
    expect((await operator.get('agents')).status).toBe(401);
  });

  it('ends on signing out, even for a copy of its cookie', async () => {
    for (const visitor of [await signedIn(harness.service(), harness.boss), await asOperator(harness.service())]) {
      const copy = visitorOf(harness.service());
      for (const [name, value] of visitor.jar) copy.jar.set(name, value);
      expect((await copy.get('agents')).status).toBe(200);
      await visitor.post('sign-out');
      expect((await copy.get('agents')).status).toBe(401);
    }
  });

  it('follows `admins`, departments included', async () => {
    const boss = await signedIn(harness.service(), harness.boss);
    const member = harness.fake.addUser({ departments: ['data'] });
    harness.configure({ config: { admins: [harness.fake.department('data')] } });
    await expect.poll(async () => (await boss.get('agents')).status).toBe(401);
    expect((await (await signedIn(harness.service(), member)).get('agents')).status).toBe(200);
  });
});
