import { expect, it, onTestFinished } from 'vitest';
import { chatPlatforms, startChatHarness } from '../../support/chat-harness.js';

it.each(chatPlatforms)(
  'on %s, a run that cannot be delivered is told to its owner, and not recorded as sent',
  async (platform) => {
    const harness = await startChatHarness(platform, { model: false });
    onTestFinished(harness.close);
    const { finance, fake, ask } = harness;
    const chat = fake.addChat({ members: [finance] });
    await ask({ user: finance, chat, text: 'every day at 9 send total orders' });
    async function runNextDay() {
      harness.clock.aheadMs += 86_400_000;
      await harness.settle();
      const lastRun = harness.logs.map((line) => JSON.parse(line)).findLast(({ event }) => event === 'schedule_due');
      // The oldest record is the request for the schedule.
      const outcomes = (await harness.audit({ action: 'schedule' })).slice(0, -1).map(({ outcome }) => outcome);
      return { outcomes, delivered: lastRun.delivered, list: (await ask({ user: finance, text: 'schedules' })).text };
    }

    chat.hasBot = false;
    expect(await runNextDay()).toEqual({
      outcomes: ['undelivered'],
      delivered: false,
      list: expect.stringContaining('not delivered'),
    });
    const notices = () => harness.inbox(finance).filter(({ text }) => text.includes('could not deliver'));
    expect(notices()).toMatchObject([
      { text: expect.stringContaining('Every day at 9:00'), buttons: [{ label: 'Cancel schedule' }] },
    ]);

    chat.hasBot = true;
    expect(await runNextDay()).toEqual({
      outcomes: ['answer', 'undelivered'],
      delivered: true,
      list: expect.not.stringContaining('not delivered'),
    });
    expect(notices()).toHaveLength(1);
  },
);
