import { describe, expect, it } from 'vitest';
import { platforms } from '../support/office.js';
import { finalReply, limits, officeFor } from './setting.js';

describe.each(platforms)('overload on %s', (platform) => {
  it('shows a queued card that becomes the answer, and refuses past the limit', async () => {
    const office = await officeFor(platform, { config: limits({ turnsAtOnce: 1, queued: 1 }) }, true);
    const { fake, model, clock, east, south, finance } = office;
    const running = await fake.say({ user: east, text: 'echo first' });
    await expect.poll(() => model.calls).toHaveLength(1);
    const waiting = await fake.say({ user: south, text: 'echo second' });
    const refused = await fake.say({ user: finance, text: 'echo third' });
    expect((await finalReply(office, refused)).text).toMatch(/too many|busy/i);
    await fake.redeliver(refused);

    clock.aheadMs += 3000;
    const card = await fake.waitFor((message) => fake.isReply(message, waiting));
    expect(card.text).toContain('queued');
    office.release();
    await office.settle();
    expect(card.text).toContain('second');
    expect([running, waiting, refused].map((said) => fake.repliesTo(said).length)).toEqual([1, 1, 1]);
    expect(await office.audit()).toContainEqual(expect.objectContaining({ outcome: 'overloaded', person: finance.id }));
  });
});

it('lets a quiet chat pass a flood in another', async () => {
  const office = await officeFor('feishu', { config: limits({ turnsAtOnce: 1 }) }, true);
  const { fake, east } = office;
  const members = Array.from({ length: 8 }, () => fake.addUser());
  const chat = fake.addChat({ members });
  for (const user of members) await fake.say({ user, chat, text: 'echo flood' });
  await fake.say({ user: east, text: 'echo quiet' });
  office.release();
  await office.settle();
  const order = office.model.calls.map(({ prompt }) => prompt.includes('echo quiet'));
  expect([order.length, order.indexOf(true)]).toEqual([9, 2]);
});
