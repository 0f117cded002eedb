import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { createPlatformRateLimiter } from '../../../adapters/shared/delivery/rate-limiter.js';
import { PlatformRateLimitError } from '../../../adapters/shared/platform-error.js';

const clock = { now: () => Date.now(), sleep: (ms: number) => new Promise<void>((resolve) => setTimeout(resolve, ms)) };
const bot = { key: 'bot', calls: 50, perMs: 1_000 };
const limits = (chat: string) => [{ key: chat, calls: 5, perMs: 1_000 }, bot];
const now = async () => Date.now();

beforeEach(() => void vi.useFakeTimers({ now: 0 }));
afterEach(() => void vi.useRealTimers());

async function settled<T>(work: Promise<T>[]) {
  const all = Promise.all(work);
  await vi.runAllTimersAsync();
  return all;
}

it('keeps a chat inside its limit and in order, while another goes at once', async () => {
  const pacer = createPlatformRateLimiter(true, clock);
  const busy = Array.from({ length: 100 }, () => pacer.run(limits('busy'), now));
  const [quiet, ...starts] = await settled([pacer.run(limits('quiet'), now), ...busy]);
  expect(quiet).toBe(0);
  expect(starts).toEqual(starts.toSorted((a, b) => a - b));
  for (const [index, start] of starts.slice(5).entries()) expect(start - starts[index]).toBeGreaterThan(1_000);
  expect(starts.at(-1)).toBeLessThan(21_000);
});

it('keeps many chats inside the limit that they share', async () => {
  const pacer = createPlatformRateLimiter(true, clock);
  const starts = await settled(Array.from({ length: 200 }, (_, chat) => pacer.run(limits(`${chat}`), now)));
  for (const [index, start] of starts.slice(50).entries()) expect(start - starts[index]).toBeGreaterThan(1_000);
});

it('drops what may be dropped while there is still room for what may not', async () => {
  const pacer = createPlatformRateLimiter(true, clock);
  const optional = Array.from({ length: 5 }, () => pacer.runIfCapacity(limits('chat'), now));
  const needed = [pacer.run(limits('chat'), now), pacer.run(limits('chat'), now)];
  expect(await settled([...optional, ...needed])).toEqual([0, 0, 0, undefined, undefined, 0, 0]);
});

it('counts a reserved call as spent until it is released or runs out', async () => {
  const pacer = createPlatformRateLimiter(true, clock);
  const [release, ...others] = Array.from({ length: 4 }, () => pacer.reserve(limits('chat'), 5_000));
  expect(others.map(Boolean)).toEqual([true, true, false]);
  expect(await pacer.runIfCapacity(limits('chat'), now)).toBeUndefined();
  release?.();
  expect(await settled([0, 1].map(() => pacer.runIfCapacity(limits('chat'), now)))).toEqual([0, undefined]);
  await vi.advanceTimersByTimeAsync(5_000);
  expect(await settled([0, 1, 2].map(() => pacer.runIfCapacity(limits('chat'), now)))).toEqual([5_000, 5_000, 5_000]);
});

it.each([
  ['narrowest', 0],
  ['widest', 30_001],
] as const)('honours a back-off of the %s limit, even unpaced', async (scope, otherChatAt) => {
  const pacer = createPlatformRateLimiter(false, clock);
  const call = vi.fn(now).mockRejectedValueOnce(new PlatformRateLimitError(30_000, scope));
  const first = pacer.run(limits('chat'), call);
  await vi.advanceTimersByTimeAsync(0);
  const later = [pacer.run(limits('chat'), now), pacer.run(limits('other'), now)];
  expect(await settled([first, ...later])).toEqual([30_001, 30_001, otherChatAt]);
});

it('hands a wait of more than a minute back to the caller', async () => {
  const pacer = createPlatformRateLimiter(true, clock);
  const call = () => Promise.reject(new PlatformRateLimitError(3_600_000, 'narrowest'));
  await expect(pacer.run(limits('chat'), call)).rejects.toThrow('Rate limited for 3600 s');
});
