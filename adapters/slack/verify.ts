import { webApi } from '@slack/bolt';
import type { SlackBotConfig } from '../../src/config/bot.js';
import type { BotTrial } from '../app-setup.js';
import { failedWith } from '../platform-error.js';
import { defaultSurfaceOptions } from '../surface.js';
import { slackApi } from './api.js';
import { rethrow } from './errors.js';
import { slackScopes } from './setup.js';

export function slackTrials(config: SlackBotConfig): BotTrial[] {
  const bot = (): Promise<void> =>
    verifyBotToken(config).catch(advising('Copy the Bot User OAuth Token (xoxb-…) from OAuth & Permissions'));
  const app = (): Promise<void> =>
    verifyAppToken(config).catch(
      advising('Copy an app-level token (xapp-…) with the scope connections:write from Basic Information'),
    );
  return (config.mode === 'socket' ? [bot, app] : [bot]).map((trial) => () => trial().then(() => []));
}

async function verifyBotToken(config: SlackBotConfig): Promise<void> {
  const { client, call } = slackApi(config, defaultSurfaceOptions);
  const held = (await call('auth.test', () => client.auth.test())).response_metadata?.scopes;
  const missing = held ? slackScopes.filter((scope) => !held.includes(scope)) : [];
  if (missing.length > 0)
    throw new Error(
      `The app lacks the scopes ${missing.join(', ')}. Add them under OAuth & Permissions, and reinstall it`,
    );
}

/** Asks for a socket's address, and does not connect to it. */
async function verifyAppToken(config: SlackBotConfig): Promise<void> {
  const client = new webApi.WebClient(config.appToken, slackApi(config, defaultSurfaceOptions).settings);
  await client.apps.connections.open().catch((error: unknown) => rethrow(error, 'appToken'));
}

function advising(remedy: string): (error: unknown) => never {
  return (error) => {
    throw failedWith(error, 'credentials') ? new Error(`${error.message}. ${remedy}`) : error;
  };
}
