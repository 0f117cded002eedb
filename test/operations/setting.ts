import { onTestFinished } from 'vitest';
import type { FakeMessage, Said } from '../fakes/chat-fakes.js';
import { sql } from '../support/firm.js';
import { type Office, openOffice } from '../support/office.js';

/** An office that ends with the test. Its model answers "echo WORD" with WORD, but not before `release` if it is `held`. */
export async function officeFor(platform: string, options: Parameters<typeof openOffice>[1] = {}, held = false) {
  const office = await openOffice(platform, options);
  let release = () => {};
  const released = held && new Promise<void>((resolve) => (release = resolve));
  office.model.otherwise(async ({ prompt }) => {
    await released;
    return sql(`SELECT '${[...prompt.matchAll(/echo (\w+)/g)].at(-1)?.[1]}' AS word FROM products WHERE id = 1`);
  });
  onTestFinished(() => {
    release();
    return office.close();
  });
  return { ...office, release };
}

export const finalReply = ({ fake, isFinal }: Office, question: Said) =>
  fake.waitFor((message: FakeMessage) => fake.isReply(message, question) && isFinal(message));

export const limits = (more: object) => ({ limits: { questionsPerMinute: 10_000, ...more } });
