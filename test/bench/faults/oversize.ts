import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { isFinal } from '../../fakes/chat-fakes.js';
import { sqlModelReply } from '../../support/sample-project.js';
import { percentile, until, watch } from './chats.js';
import { deploy } from './deployment.js';

const heapMb = 256;
const moreSql = `
  CREATE TABLE essays (id INTEGER PRIMARY KEY, body LONGTEXT);
  INSERT INTO essays VALUES (1, REPEAT('x', 50000000));
  CREATE TABLE wide (${Array.from({ length: 1000 }, (_, index) => `c${index} TINYINT`).join(', ')});
  INSERT INTO wide (c0) VALUES (1);`;

/** What is typed, what the model writes, and what the card has to say. */
const cases = {
  message: ['revenue '.repeat(110_000), '', /too long/i],
  cell: ['that essay', 'SELECT body FROM essays', /shortened|cut/i],
  columns: ['that wide thing', 'SELECT * FROM wide', /too large|too much|columns/i],
  sql: ['that sum', `SELECT ${'1 + '.repeat(250_000)}1`, /too (long|large)/i],
} as const;

/** Far too much of everything, sent to a process with a small heap while a bystander goes on asking. */
export async function oversize() {
  const deployment = await deploy({ heapMb, moreSql });
  const [fake] = deployment.fakes;
  const cardsIn = watch(fake);
  async function ask(text: string) {
    const said = await fake.say({ user: fake.addUser(), text });
    await until(() => cardsIn(said.chatId).some(isFinal), 60_000);
    return { ms: Math.round(performance.now() - said.at), text: cardsIn(said.chatId)[0]?.text ?? '' };
  }
  try {
    await ask('revenue');
    const bystander: Awaited<ReturnType<typeof ask>>[] = [];
    let over = false;
    const asking = until(async () => bystander.push(await ask('revenue')) && over, 300_000);
    const outcomes: Record<string, { ms: number; stated: boolean; says?: string }> = {};
    for (const [name, [question, statement, stated]] of Object.entries(cases)) {
      deployment.model.otherwise(() => sqlModelReply(statement));
      const { ms, text } = await ask(question);
      outcomes[name] = { ms, stated: stated.test(text), says: text.replace(/x{9,}/g, 'x').slice(0, 160) };
    }
    outcomes.body = await postTooMuch(deployment.webhook);
    over = true;
    await asking;
    return {
      heapMb,
      outcomes,
      unstated: Object.values(outcomes).filter(({ stated }) => !stated).length,
      lost: bystander.filter(({ text }) => !text.includes('6,601')).length,
      bystander: {
        answers: bystander.length,
        slowestMs: percentile(
          bystander.map(({ ms }) => ms),
          1,
        ),
      },
      peakRssMb: (await deployment.memory()).peakRss,
      crashes: deployment.crashes,
    };
  } finally {
    await deployment.close();
  }
}

/** The refusal must come before the body does. */
async function postTooMuch(webhook: string) {
  const began = performance.now();
  const post = request(webhook, {
    method: 'POST',
    headers: { 'content-type': 'application/json', 'content-length': 50e6 },
  });
  post.write('{"text": "');
  const [{ statusCode }] = (await once(post, 'response')) as IncomingMessage[];
  post.on('error', () => {}).destroy();
  return { ms: Math.round(performance.now() - began), stated: statusCode === 413 };
}
