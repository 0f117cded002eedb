import type { Directory } from '../../src/access/directory.js';
import type { BotConfig, FeishuBotConfig, SlackBotConfig } from '../../src/config/bot.js';
import type { LoadedConfig } from '../../src/config/load-config.js';
import { attempt, type Item, ok } from '../../src/workspace/check/item.js';
import { failedWith } from '../platform-error.js';
import type { SurfaceContext } from '../surface.js';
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
  const unused = (): Promise<never> => Promise.reject(new Error('A check takes no events and draws no charts.'));
  const context = { name, receive: unused, rasterize: unused, log: parts.log };
  const trials = bot.platform === 'slack' ? await slackTrials(bot) : [() => signInToFeishu(bot, context, parts)];
  const outcomes = trials.map((trial) =>
    attempt(['bots', name], locate, () =>
      trial().then(
        () => [],
        (error: Error) => Promise.reject(withRemedy(error, bot)),
      ),
    ),
  );
  const failures = (await Promise.all(outcomes)).flat();
  if (failures.length > 0) return { name, items: failures };
  const { directory } = await parts.openSurface(bot, context);
  return {
    name,
    items: [ok(`Bot ${name}: ${bot.platform === 'slack' ? 'Slack' : 'Feishu'} accepts its credentials`)],
    directory,
  };
}

async function slackTrials(bot: SlackBotConfig): Promise<(() => Promise<void>)[]> {
  const { verifyAppToken, verifyBotToken } = await import('../slack/verify.js');
  return [() => verifyBotToken(bot), ...(bot.mode === 'socket' ? [() => verifyAppToken(bot)] : [])];
}

/** As a webhook bot, it signs in when it starts and then only waits to be called. */
async function signInToFeishu(bot: FeishuBotConfig, context: SurfaceContext, parts: Parts): Promise<void> {
  const surface = await parts.openSurface({ ...bot, mode: 'http', encryptKey: 'unused' }, context);
  await surface.start().finally(() => surface.stop());
}

function withRemedy(error: Error, bot: BotConfig): Error {
  const isToken = bot.platform === 'slack' && failedWith(error, 'credentials');
  const where = error.message.includes('appToken')
    ? 'Copy an app-level token (xapp-…) with the scope connections:write from Basic Information.'
    : 'Copy the Bot User OAuth Token (xoxb-…) from OAuth & Permissions.';
  const network = error.message.includes('could not be reached') ? ' Check the network, and apiUrl if it is set.' : '';
  return new Error(`${error.message}.${isToken ? ` ${where}` : network}`);
}
