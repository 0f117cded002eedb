import { expect, it, vi } from 'vitest';
import { createCircuitBreaker } from '../../src/llm/circuit-breaker.js';

const live = new AbortController().signal;
const down = () => Promise.reject(new Error('down'));
const cancelled = () => Promise.reject(new Error('cancelled'));

it('opens after three failures, and closes only when one trial call succeeds 30 s later', async () => {
  let now = 0;
  const breaker = createCircuitBreaker(() => now);
  const healthy = vi.fn(async () => 'ok');
  for (let call = 0; call < 3; call++) {
    await expect(breaker.run(AbortSignal.abort(), cancelled)).rejects.toThrow('cancelled');
    expect(breaker.throwIfOpen).not.toThrow();
    await expect(breaker.run(live, down)).rejects.toThrow('down');
  }
  now += 29_999;
  await expect(breaker.run(live, healthy)).rejects.toThrow('down');

  now += 1;
  await expect(breaker.run(live, down)).rejects.toThrow('down');
  await expect(breaker.run(live, healthy)).rejects.toThrow('down');
  expect(healthy).not.toHaveBeenCalled();

  now += 30_000;
  await expect(breaker.run(AbortSignal.abort(), cancelled)).rejects.toThrow('cancelled');
  const together = await Promise.allSettled([breaker.run(live, healthy), breaker.run(live, healthy)]);
  expect(together.map(({ status }) => status)).toEqual(['fulfilled', 'rejected']);
  expect(await Promise.all([breaker.run(live, healthy), breaker.run(live, healthy)])).toEqual(['ok', 'ok']);
});
