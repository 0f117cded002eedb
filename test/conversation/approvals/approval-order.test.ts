import { expect, it, onTestFinished, vi } from 'vitest';
import { startChatHarness } from '../../support/chat-harness.js';
import { sampleProjectGrants, sqlModelReply } from '../../support/sample-project.js';

async function open(when: string[], more = {}) {
  const harness = await startChatHarness('slack', {
    agent: { access: sampleProjectGrants, approval: { when, approvers: ['boss@example.com'], ...more } },
  });
  onTestFinished(harness.close);
  const last = (user) => harness.inbox(user).at(-1);
  async function approve() {
    await harness.settle();
    await harness.fake.click({ user: harness.boss, message: last(harness.boss), label: 'Approve' });
    await harness.settle();
  }
  const { datasource } = await harness.service().runtime.getAgent('sales');
  return { ...harness, last, approve, run: vi.spyOn(datasource, 'run'), estimate: vi.spyOn(datasource, 'estimate') };
}

it('reads nothing before approval, checks values after it, and asks again for the repair', async () => {
  const { finance, model, ask, approve, last, run, estimate } = await open(['always', 'costly']);
  model.replies(
    sqlModelReply("SELECT amount FROM orders WHERE note = 'Gifts'"),
    sqlModelReply("SELECT amount FROM orders WHERE note = 'gift'"),
  );
  const waiting = await ask({ user: finance, text: 'How big were the presents?' });
  expect(waiting.text + model.calls[0].prompt).not.toMatch(/SECRET|Kettle|rush|gift/);
  // The catalog's warm-up belongs to no turn, and reads only what everyone may see.
  expect(run.mock.calls.filter(([{ tables }]) => tables.includes('orders'))).toEqual([]);
  expect([estimate.mock.calls, model.calls.length]).toEqual([[], 1]);

  await approve();
  expect(model.calls[1].prompt).toMatch(/has no value "Gifts". The stored values are .*"gift"/);
  expect(last(finance).text).toContain('Waiting for an approver');
  await approve();
  expect(last(finance).text).toMatch(/200\.2/);
});

it('estimates a sensitive query only after approval, and asks again if it is costly', async () => {
  const { finance, model, ask, approve, last, estimate } = await open(['sensitive', 'costly'], { costlyRows: 1 });
  model.replies(sqlModelReply('SELECT name, phone FROM customers'));
  const waiting = await ask({ user: finance, text: 'How do I reach them?' });
  expect([waiting.text.includes('Estimate'), estimate.mock.calls]).toEqual([false, []]);
  await approve();
  expect(last(finance).text).toContain('Estimate');
  await approve();
  expect(last(finance).text).toContain('10055550001');
});

it('matches values that were sampled earlier, with no read and no model call before approval', async () => {
  const { finance, model, ask, approve, last, run } = await open(['always']);
  await ask({ user: finance, text: 'orders' });
  await approve();
  run.mockClear();
  await ask({ user: finance, text: 'revenue for Bolt' });
  expect([model.calls, run.mock.calls.filter(([{ tables }]) => tables.includes('customers'))]).toEqual([[], []]);
  await approve();
  expect(last(finance).text).toContain('1,200.20');
});
