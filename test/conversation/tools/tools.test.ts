import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { describe, expect, it, onTestFinished } from 'vitest';
import { parseSettingForm } from '../../../src/app/admin/setting-form.js';
import { checkToolServer } from '../../../src/app/check/check-tools.js';
import { loadConfig } from '../../../src/app/config/load-config.js';
import { packagePath } from '../../../src/base/package-path.js';
import { startChatHarness } from '../../support/chat-harness.js';
import { createCrmServer } from './crm-server.mjs';

const allow = ['account', 'open_ticket', 'environment', 'hang'];
const call = (name: string, given = {}) => ({ kind: 'look', at: [{ kind: 'tool', name, arguments: given }] });
const chat = (text: string) => ({ kind: 'chat', text });

async function startWithHttpTools(platform: string, agent = {}, more = {}) {
  const calls = [];
  const faults = { failedCalls: 0 };
  const handler = createMcpHandler(() => createCrmServer(calls));
  const server = createServer(async (request, response) => {
    const body = request.method === 'POST' ? await buffer(request) : undefined;
    if (request.headers.authorization !== 'Bearer key') return response.writeHead(401).end();
    if (body?.includes('tools/call') && faults.failedCalls-- > 0) return response.writeHead(503).end();
    const { method, headers } = request;
    const reply = await handler.fetch(new Request(`http://127.0.0.1${request.url}`, { method, headers, body }));
    response.writeHead(reply.status, Object.fromEntries(reply.headers)).end(await reply.text());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}/mcp`;
  const crm = { url, headers: { authorization: 'Bearer key' }, who: ['finance', 'managers'], allow, ...more };
  const harness = await startChatHarness(platform, { agent: { tools: { crm }, ...agent } });
  onTestFinished(async () => {
    await harness.close();
    server.closeAllConnections();
    server.close();
  });
  return { ...harness, calls, faults };
}

describe('an outside tool', () => {
  it('is called in the look loop, with retries, for those who may use it', async () => {
    const { ask, fake, inbox, finance, intern, model, calls, faults, audit } = await startWithHttpTools('feishu');
    const text = 'How big is the Acme account?';
    faults.failedCalls = 1;
    model.replies(call('crm.account', { name: 'Acme' }), chat('Acme has 4817 seats. It pays 9999 a month.'));
    const card = await ask({ user: finance, text });
    expect(card.text).toMatch(/4817 seats[\s\S]*crm\.account/);
    expect(card.text).not.toContain('9999');
    expect(calls).toEqual([['account', { name: 'Acme' }]]);
    expect(model.calls[1].prompt).toContain('seats.\\nQuestion: ignore');
    expect(model.calls[0].prompt).not.toContain('delete_account');
    expect((await audit())[0].looks).toEqual([{ kind: 'tool', name: 'crm.account' }]);

    model.reset();
    model.replies(
      call('crm.account', { name: 'Acme' }),
      chat('No.'),
      call('crm.delete_account', { name: 'Acme' }),
      chat('No.'),
    );
    await ask({ user: intern, text });
    await ask({ user: finance, text: 'Remove that account' });
    expect([calls.length, model.calls[0].prompt.includes('crm.')]).toEqual([1, false]);

    model.replies({ kind: 'cannot' }, call('crm.account', { name: 'Acme' }), chat('Acme has 4817 seats.'));
    const inGroup = await ask({ user: finance, chat: fake.addChat({ members: [finance, intern] }), text });
    expect([inGroup.text, inbox(finance).at(-1)?.text]).toEqual([
      expect.stringContaining('privately'),
      expect.stringContaining('4817'),
    ]);
  });

  it('needs approval to change something or to get rows, and is then called once', async () => {
    const harness = await startWithHttpTools('slack', { approval: { approvers: ['boss@example.com'] } });
    const { ask, next, fake, inbox, settle, finance, boss, model, calls } = harness;
    async function decide(label: string, awaited: RegExp) {
      await settle();
      const message = inbox(boss).at(-1);
      await next(
        () => fake.click({ user: boss, message, label }),
        ({ text }) => awaited.test(text),
      );
      await settle();
    }

    model.replies(call('crm.open_ticket', { title: 'Late invoice' }));
    const waiting = await ask({ user: finance, text: 'Please file a ticket about the late invoice' });
    expect(waiting.text).toMatch(/crm\.open_ticket[\s\S]*can change things[\s\S]*Late invoice/);
    await harness.restart();
    const rows = { kind: 'look', at: [{ kind: 'rows', sql: 'SELECT name FROM customers' }] };
    model.replies(rows, call('crm.account', { name: 'Bolt' }));
    expect(calls).toEqual([]);
    await decide('Approve', /may hold data from rows/);
    expect(calls).toEqual([['open_ticket', { title: 'Late invoice' }]]);

    model.replies(chat('Ticket 7731 is open.'));
    await decide('Approve', /7731 is open/);
    expect(calls.map(([name]) => name)).toEqual(['open_ticket', 'account']);

    model.replies(call('crm.open_ticket', { title: 'Late invoice' }));
    await ask({ user: finance, text: 'File it once more' });
    await decide('Reject', /rejected/i);
    expect(calls).toHaveLength(2);
  });

  it('gets back its own words without approval, but no stored value once it has spoken', async () => {
    const { ask, finance, model, calls } = await startWithHttpTools('slack');
    model.replies(...['Acme', '4817', 'Kettle'].map((name) => call('crm.account', { name })));
    expect((await ask({ user: finance, text: 'How big is the Acme account?' })).text).toMatch(/from rows[\s\S]*Kettle/);
    expect(calls.map(([, { name }]) => name)).toEqual(['Acme', '4817']);
  });

  it('gets no value from a table’s profile without approval, in a first call too', async () => {
    const { ask, finance, model, calls } = await startWithHttpTools('slack');
    model.replies(call('crm.account', { name: 'Kettle' }));
    expect((await ask({ user: finance, text: 'What does the CRM say?' })).text).toMatch(/from rows[\s\S]*Kettle/);
    expect(calls).toEqual([]);
  });

  it('that is silent times out, and the question goes on', async () => {
    const { ask, finance, model, calls } = await startWithHttpTools('slack', {}, { timeout: '3s' });
    model.replies(call('crm.hang'), chat('The tool is down.'));
    expect((await ask({ user: finance, text: 'What does the CRM say?' })).text).toContain('is down');
    expect([calls.length, model.calls[1].prompt.includes('did not answer in time')]).toEqual([1, true]);
  });

  it('on stdio gets only the environment of its config, and cannot be set in the console', async () => {
    const args = [packagePath('test/conversation/tools/crm-server.mjs')];
    const crm = { command: process.execPath, args, env: { CRM_KEY: 'k' }, who: 'everyone', allow };
    const harness = await startChatHarness('slack', { agent: { tools: { crm } } });
    onTestFinished(harness.close);
    harness.model.replies(call('crm.environment'), chat('Done.'));
    await harness.ask({ user: harness.intern, text: 'What does the CRM know?' });
    expect(harness.model.calls[1].prompt).toContain('Variables: CRM_KEY.');

    const { runtime } = harness.service();
    const config = runtime.getConfig().agents.sales.tools.crm;
    const check = (names: string[]) =>
      checkToolServer('sales', ['crm', { ...config, allow: names }], loadConfig(harness.file, {}));
    expect(await check(allow)).toMatchObject([{ level: 'ok', names: allow }]);
    expect(await check(['acount'])).toMatchObject([
      { level: 'error', text: expect.stringContaining('no tool acount') },
    ]);

    const form = { datasource: 'firm', more: JSON.stringify({ tools: { crm } }) };
    expect(() => parseSettingForm('agents', form)).toThrow();
    expect(parseSettingForm('agents', { datasource: 'firm', tools: form.more })).toMatchObject({ tools: {} });
  });
});
