import { expect, it, onTestFinished } from 'vitest';
import { startService } from '../../../adapters/cli/service.js';
import { createSlackAdapter } from '../../../adapters/slack/adapter.js';
import { loadConfig } from '../../../src/app/config/load-config.js';
import { createLog } from '../../../src/base/log.js';
import { isFinal } from '../../fakes/chat-fakes.js';
import { slackFake } from '../../fakes/slack/fake.js';
import { openTestDriver } from '../../support/databases.js';
import { createSampleProject } from '../../support/sample-project.js';

it('draws an answer’s chart ahead of its card, and not again for the card', async () => {
  const fake = await slackFake({ rateLimits: false });
  const project = await createSampleProject({
    config: { bots: { bot: { ...fake.botConfig('socket'), agent: 'sales' } } },
  });
  const steps: string[] = [];
  async function openChatAdapter(bot, context) {
    const rasterize = (spec) => steps.push('draw') && context.rasterize(spec);
    const adapter = createSlackAdapter(bot, { ...context, rasterize }, { paced: false });
    const drawCharts = (card) => steps.push('ahead') && adapter.drawCharts(card);
    return { ...adapter, drawCharts };
  }
  const parts = { now: Date.now, log: createLog('error'), openDriver: openTestDriver, openChatAdapter };
  const service = await startService(async () => loadConfig(project.file, {}), parts, 0);
  onTestFinished(() => service.close().then(fake.close).then(project.remove));

  await fake.say({ user: fake.addUser(), text: 'revenue by region' });
  expect((await fake.waitFor(isFinal)).images).toHaveLength(1);
  expect(steps).toEqual(['ahead', 'draw']);
});
