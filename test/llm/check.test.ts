import { expect, it, onTestFinished } from 'vitest';
import { type FakeModelOptions, Served, startFakeModel } from '../fakes/model.js';
import { sqlModelReply } from '../support/sample-project.js';
import { checked } from './checked.js';

async function start(options?: FakeModelOptions) {
  const server = await startFakeModel(options);
  onTestFinished(server.close);
  server.otherwise(() => sqlModelReply('SELECT COUNT(*) FROM orders'));
  return server;
}

it.each([
  ['an empty reply', '', /was empty/],
  ['prose', 'OK', /not one whole JSON object/],
  ['no query', { kind: 'cannot' }, /wrote no query/],
  ['only thinking', new Served({ content: '', finish: 'length' }), /on thinking\. Raise maxTokens/],
  ['a refusal', new Served({ status: 400, error: 'Account\nin arrears.' }), /It said: "Account in arrears\."$/],
  ['a web page', new Served({ raw: { hello: 'world' } }), /not a chat completion\. Check model and baseUrl/],
])('fails on %s, with only the advice that fits', async (_what, reply, told) => {
  const server = await start();
  server.otherwise(() => reply);
  const text = await checked(server.config);
  expect(text).toMatch(told);
  expect(text).not.toContain('apiKey');
});

it('names the network error of a server that is down', async () => {
  const server = await startFakeModel();
  await server.close();
  expect(await checked(server.config)).toMatch(/ECONNREFUSED.*Check baseUrl/);
});

it('finds that Ollama’s default context is too small', async () => {
  const server = await start({ vendor: 'ollama' });
  expect(await checked(server.config)).toMatch(/cut the prompt short: it read 2050 .*OLLAMA_CONTEXT_LENGTH=16384/);
});
