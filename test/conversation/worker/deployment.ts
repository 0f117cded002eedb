import { onTestFinished } from 'vitest';
import type { FakeMessage, Said } from '../../fakes/chat-fakes.js';
import { type ChatHarness, startChatHarness } from '../../support/chat-harness.js';
import { sqlModelReply } from '../../support/sample-project.js';

/** An harness that ends with the test. Its model answers "echo WORD" with WORD, but not before `release` if it is `held`. */
export async function officeFor(platform: string, options: Parameters<typeof startChatHarness>[1] = {}, held = false) {
  const harness = await startChatHarness(platform, options);
  let release = () => {};
  const released = held && new Promise<void>((resolve) => (release = resolve));
  harness.model.otherwise(async ({ prompt }) => {
    await released;
    return sqlModelReply(
      `SELECT '${[...prompt.matchAll(/echo (\w+)/g)].at(-1)?.[1]}' AS word FROM products WHERE id = 1`,
    );
  });
  onTestFinished(() => {
    release();
    return harness.close();
  });
  return { ...harness, release };
}

export const finalReply = ({ fake, isFinal }: ChatHarness, question: Said) =>
  fake.waitFor((message: FakeMessage) => fake.isReply(message, question) && isFinal(message));

export const limits = (more: object) => ({ limits: { questionsPerMinute: 10_000, ...more } });
