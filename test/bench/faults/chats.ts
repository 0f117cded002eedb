import { setTimeout as sleep } from 'node:timers/promises';
import { conversationWords } from '../../../cards/wording/conversation.js';
import type { ChatFake, FakeMessage } from '../../fakes/chat-fakes.js';
import type { ModelCall } from '../../fakes/model.js';
import { sqlModelReply } from '../../support/sample-project.js';

/** What a model that works makes of "echo WORD" and "phone WORD": a result that holds the word, marked. */
export function echo({ prompt }: ModelCall) {
  const [, verb, word] = [...prompt.matchAll(/(echo|phone) (q\d+)/g)].at(-1) ?? [];
  return sqlModelReply(
    `SELECT CONCAT('said', '${word}x') AS word${verb === 'phone' ? ', phone' : ''} FROM customers WHERE id = 1`,
  );
}

export const echoed = (word: string) => new RegExp(`said${word}x`);

/** The bot's messages by conversation, as a person would see them: a direct chat, or a thread of a group. */
export function watch(fake: ChatFake) {
  const seen = new Map<string, Set<FakeMessage>>();
  fake.onMessage((message) => {
    // The line that tells a person of their card is not a card.
    if (message.text.includes(conversationWords.en.replied)) return;
    const key = message.direct ? message.chatId : `${message.threadId}`;
    seen.set(key, (seen.get(key) ?? new Set()).add(message));
  });
  return (key: string) => [...(seen.get(key) ?? [])];
}

/** False if it has not come true in time. */
export async function until(condition: () => unknown, patienceMs: number) {
  for (const giveUpAt = performance.now() + patienceMs; performance.now() < giveUpAt; await sleep(25)) {
    if (await condition()) return true;
  }
  return false;
}

/** Runs `work` for 0 to `count` - 1, so many at a time. */
export async function inParallel(count: number, atOnce: number, work: (index: number) => Promise<unknown>) {
  let next = 0;
  const lane = async () => {
    while (next < count) await work(next++);
  };
  await Promise.all(Array.from({ length: atOnce }, lane));
}

export function percentile(values: readonly number[], share: number) {
  return Math.round(values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] ?? 0);
}
