import { webApi } from '@slack/bolt';
import type { SlackBotConfig } from '../../src/config/bot.js';
import { defaultSurfaceOptions } from '../surface.js';
import { slackApi } from './api.js';
import { rethrow } from './errors.js';
import { slackManifest } from './setup.js';

export async function verifyBotToken(config: SlackBotConfig): Promise<void> {
  const { client, call } = slackApi(config, defaultSurfaceOptions);
  const held = (await call('auth.test', () => client.auth.test())).response_metadata?.scopes;
  const { oauth_config } = slackManifest() as { oauth_config: { scopes: { bot: string[] } } };
  const missing = held ? oauth_config.scopes.bot.filter((scope) => !held.includes(scope)) : [];
  if (missing.length > 0)
    throw new Error(
      `The app lacks the scopes ${missing.join(', ')}. Add them under OAuth & Permissions, and reinstall it`,
    );
}

/** Asks for a socket's address, and does not connect to it. */
export async function verifyAppToken(config: SlackBotConfig): Promise<void> {
  const client = new webApi.WebClient(config.appToken, slackApi(config, defaultSurfaceOptions).settings);
  await client.apps.connections.open().catch((error: unknown) => rethrow(error, 'appToken'));
}
