import type { Directory } from '../../../src/access/people/directory.js';
import { okItem, runSetupCheck, type SetupCheckItem } from '../../../src/app/check/check-item.js';
import type { BotConfig } from '../../../src/app/config/bot-config.js';
import type { LoadedConfig } from '../../../src/app/config/load-config.js';
import { hasPlatformCode } from '../../shared/platform-error.js';
import type { CliDependencies } from '../dependencies.js';

interface BotCheckResult {
  readonly name: string;
  readonly items: readonly SetupCheckItem[];
  /** Undefined if the bot cannot authenticate. */
  readonly directory?: Directory;
}

/**
 * Opens no socket: the platforms distribute events among all of an app's sockets, so a running server would lose some.
 */
export async function checkBot(
  name: string,
  bot: BotConfig,
  locate: LoadedConfig['locate'],
  dependencies: CliDependencies,
): Promise<BotCheckResult> {
  const warning = (text: string): SetupCheckItem => ({ level: 'warning', text: `Bot ${name}: ${text}` });
  const outcomes = (await dependencies.botChecks(bot)).map((botCheck) =>
    runSetupCheck(['bots', name], locate, () => botCheck().then((warnings) => warnings.map(warning), rethrowWithHint)),
  );
  const items = (await Promise.all(outcomes)).flat();
  if (items.some(({ level }) => level === 'error')) return { name, items };
  const unused = (): Promise<never> => Promise.reject(new Error('A check takes no events and draws no charts.'));
  const { directory } = await dependencies.openChatAdapter(bot, {
    name,
    receive: unused,
    rasterize: unused,
    log: dependencies.log,
  });
  const app = dependencies.apps.find(({ preset }) => preset.platform === bot.platform);
  return {
    name,
    items: [
      okItem(`Bot ${name}: ${app?.title} accepts its credentials, and it has the scopes that it needs`),
      ...items,
    ],
    directory,
  };
}

function rethrowWithHint(error: Error): never {
  const network = hasPlatformCode(error, 'unreachable') ? ' Check the network, and apiUrl if it is set.' : '';
  throw new Error(`${error.message}.${network}`);
}
