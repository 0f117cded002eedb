import type { Directory } from '../../src/access/directory.js';
import type { BotConfig } from '../../src/config/bot.js';
import type { LoadedConfig } from '../../src/config/load-config.js';
import { attempt, type Item, ok } from '../../src/workspace/check/item.js';
import { hasCode } from '../platform-error.js';
import type { Parts } from './parts.js';

interface CheckedBot {
  readonly name: string;
  readonly items: readonly Item[];
  /** Left out if it cannot sign in. */
  readonly directory?: Directory;
}

/** Opens no socket: the platforms share events among an app's sockets, so a running server would lose some. */
export async function checkBot(
  name: string,
  bot: BotConfig,
  locate: LoadedConfig['locate'],
  parts: Parts,
): Promise<CheckedBot> {
  const warning = (text: string): Item => ({ level: 'warning', text: `Bot ${name}: ${text}` });
  const outcomes = (await parts.trialsOf(bot)).map((trial) =>
    attempt(['bots', name], locate, () => trial().then((warnings) => warnings.map(warning), withRemedy)),
  );
  const items = (await Promise.all(outcomes)).flat();
  if (items.some(({ level }) => level === 'error')) return { name, items };
  const unused = (): Promise<never> => Promise.reject(new Error('A check takes no events and draws no charts.'));
  const { directory } = await parts.openSurface(bot, { name, receive: unused, rasterize: unused, log: parts.log });
  const app = parts.apps.find(({ preset }) => preset.platform === bot.platform);
  return {
    name,
    items: [ok(`Bot ${name}: ${app?.title} accepts its credentials, and it has the scopes that it needs`), ...items],
    directory,
  };
}

function withRemedy(error: Error): never {
  const network = hasCode(error, 'unreachable') ? ' Check the network, and apiUrl if it is set.' : '';
  throw new Error(`${error.message}.${network}`);
}
