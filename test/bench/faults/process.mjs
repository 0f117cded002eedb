// `tabletalk serve` or `worker` as built, but with the platforms' rate limits lifted on request, and able to tell its memory.
import { createLog } from '../../../dist/src/base/log.js';

const [role, config, port, paced] = process.argv.slice(2);
const built = (path) => import(`../../../dist/${path}.js`);
const capitalized = (word) => word[0].toUpperCase() + word.slice(1);
const parts = {
  environment: {},
  log: createLog('warn'),
  now: Date.now,
  openDriver: async (settings) =>
    (await built(`src/datasources/${settings.url.split(':')[0]}/driver`)).openDriver(settings),
  openChatAdapter: async (bot, context) =>
    (await built(`adapters/${bot.platform}/adapter`))[`create${capitalized(bot.platform)}Adapter`](bot, context, {
      paced: paced === 'true',
    }),
};

process.on('message', () => {
  globalThis.gc();
  process.send({ ...process.memoryUsage(), peakRss: process.resourceUsage().maxRSS * 1024 });
});
process.on('disconnect', () => process.exit(1));
process.exitCode = await (await built(`adapters/cli/${role}`))[`run${capitalized(role)}Command`](
  { config, port: Number(port) || undefined },
  parts,
);
