import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { expect, it, onTestFinished } from 'vitest';
import { feishuFake } from '../../fakes/feishu/fake.js';
import { spawnCommand } from '../../support/command.js';
import { createTempFolder } from '../../support/temp-folder.js';
import { asOperator } from '../web/console/visitor.js';

const token = 'Iow7sNNEphp3WbtnbCscPqabcef';

it('answers from a Feishu Sheet with no config, after init, and when it is added in the console', async () => {
  const fake = await feishuFake({ rateLimits: false });
  onTestFinished(fake.close);
  const { appId, appSecret, documents } = fake.feishu;
  const values = [
    ['region', 'revenue'],
    ['East', 1000],
    ['East', 100],
    ['West', 45],
    ['West', 25],
    ['Total', 1170],
  ];
  documents.set(token, { type: 'sheet', title: 'Sales', owner: 'ou_1', sheets: [{ title: 'Sheet1', values }] });
  const { host } = new URL(fake.botConfig('socket').apiUrl as string);
  const url = `feishu://${appId}:${appSecret}@${host}/sheets/${token}?sslmode=disable`;
  const { cwd, run, read } = createTempFolder();
  const rowsOf = async (...args: string[]) => (await run(['ask', '--json', ...args])).lines()[0].rows;

  expect(await rowsOf('--data', url, 'revenue')).toEqual([['1170']]);
  const { code, stdout, stderr } = await run(['init', url, '--name', 'sales']);
  expect(code, stderr).toBe(0);
  expect(stdout + read('tabletalk.yaml')).not.toContain(appSecret);
  expect(await rowsOf('revenue for East'), read('sales.semantic.yaml')).toEqual([['1100']]);

  const server = spawnCommand(['serve', '--port', '0'], { cwd });
  onTestFinished(async () => void (server.kill() && (await once(server, 'close'))));
  let signInLink = '';
  for await (const line of createInterface(server.stdout)) {
    signInLink = /http:\S+/.exec(line)?.[0] ?? '';
    if (signInLink) break;
  }
  const admin = await asOperator({ url: new URL(signInLink).origin, signInLink } as Parameters<typeof asOperator>[0]);
  for (const [section, form] of Object.entries({ datasources: { url }, agents: { datasource: 'added' } })) {
    const { location, text } = await admin.post(`${section}/save`, { name: 'added', ...form });
    expect(location, text).toContain('done=saved');
  }
  await admin.get('datasources/edit?existing=added');
  expect(admin.seen.join()).not.toContain(appSecret);
  expect(await rowsOf('--agent', 'added', 'revenue for West')).toEqual([['70']]);
}, 120_000);
