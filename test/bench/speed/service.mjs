// `tabletalk serve` as built, but with the platforms' rate limits lifted, and able to say what it has run and drawn.
import { startService } from '../../../dist/adapters/cli/service.js';
import { openApiKeys } from '../../../dist/src/access/api-keys.js';
import { loadConfig } from '../../../dist/src/app/config/load-config.js';
import { createLog } from '../../../dist/src/base/log.js';

const built = (path) => import(`../../../dist/${path}.js`);
let done;

const parts = {
  log: createLog('warn'),
  now: () => Date.now() + Number(process.argv[3]),
  async openDriver(settings) {
    const driver = (await built(`src/datasources/${settings.url.split(':')[0]}/driver`)).openDriver(settings);
    const query = (sql, options) => {
      done?.queries.push(sql.text);
      return driver.query(sql, options);
    };
    return { ...driver, query };
  },
  async openChatAdapter(bot, context) {
    const rasterize = (spec) => {
      done?.specs.push(spec);
      return context.rasterize(spec);
    };
    const open = (await built(`adapters/${bot.platform}/adapter`))[
      bot.platform === 'feishu' ? 'createFeishuAdapter' : 'createSlackAdapter'
    ];
    return open(bot, { ...context, rasterize }, { paced: false });
  },
};
const { url, signInLink, runtime } = await startService(async () => loadConfig(process.argv[2], {}), parts, 0);
const { key } = await openApiKeys(runtime.store).create({ name: 'bench', person: 'bench@example.com' });

// Nothing is kept before the first request, so that it does not count as the service's memory.
process.on('message', () => {
  process.send(done ?? {});
  done = { queries: [], specs: [] };
});
process.on('disconnect', () => process.exit(1));
process.send({ url, signInLink, key });
