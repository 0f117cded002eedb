import { describe, expect, it } from 'vitest';
import { chatPlatforms } from '../../support/chat-harness.js';
import { finalReply, limits, officeFor } from './deployment.js';

describe.each(chatPlatforms)('overload on %s', (platform) => {
  it('shows a queued card that becomes the answer, and refuses past the limit', async () => {
    const harness = await officeFor(platform, { config: limits({ turnsAtOnce: 1, queued: 1 }) }, true);
    const { fake, model, clock, east, south, finance } = harness;
    const running = await fake.say({ user: east, text: 'echo first' });
    await expect.poll(() => model.calls).toHaveLength(1);
    const waiting = await fake.say({ user: south, text: 'echo second' });
    const refused = await fake.say({ user: finance, text: 'echo third' });
    expect((await finalReply(harness, refused)).text).toMatch(/too many|busy/i);
    await fake.redeliver(refused);

    clock.aheadMs += 3000;
    const card = await fake.waitFor((message) => fake.isReply(message, waiting));
    expect(card.text).toContain('queued');
    harness.release();
    await harness.settle();
    expect(card.text).toContain('second');
    expect([running, waiting, refused].map((said) => fake.repliesTo(said).length)).toEqual([1, 1, 1]);
    expect(await harness.audit()).toContainEqual(
      expect.objectContaining({ outcome: 'overloaded', person: finance.id }),
    );
  });
});

it('lets a quiet chat pass a flood in another', async () => {
  const harness = await officeFor('feishu', { config: limits({ turnsAtOnce: 1 }) }, true);
  const { fake, east } = harness;
  const members = Array.from({ length: 8 }, () => fake.addUser());
  const chat = fake.addChat({ members });
  for (const user of members) await fake.say({ user, chat, text: 'echo flood' });
  await fake.say({ user: east, text: 'echo quiet' });
  harness.release();
  await harness.settle();
  const order = harness.model.calls.map(({ prompt }) => prompt.includes('echo quiet'));
  expect([order.length, order.indexOf(true)]).toEqual([9, 2]);
});
