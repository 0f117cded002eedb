import { webApi } from '@slack/bolt';
import type { SlackBotConfig } from '../../src/app/config/bot-config.js';
import type { BotCheck } from '../shared/app-setup.js';
import { defaultChatAdapterOptions } from '../shared/chat-adapter.js';
import { MissingScopesError, RejectedCredentialsError } from '../shared/platform-error.js';
import { createSlackApi } from './api.js';
import { rethrowSlackError } from './errors.js';
import { slackScopes } from './setup.js';

export function slackBotChecks(config: SlackBotConfig): BotCheck[] {
  const bot = (): Promise<void> =>
    verifyBotToken(config).catch(rethrowWithHint('Copy the Bot User OAuth Token (xoxb-…) from OAuth & Permissions'));
  const app = (): Promise<void> =>
    verifyAppToken(config).catch(
      rethrowWithHint('Copy an app-level token (xapp-…) with the scope connections:write from Basic Information'),
    );
  return (config.mode === 'socket' ? [bot, app] : [bot]).map((botCheck) => () => botCheck().then(() => []));
}

async function verifyBotToken(config: SlackBotConfig): Promise<void> {
  const { client, call } = createSlackApi(config, defaultChatAdapterOptions);
  const grantedScopes = (await call('auth.test', () => client.auth.test())).response_metadata?.scopes;
  const missing = grantedScopes ? slackScopes.filter((scope) => !grantedScopes.includes(scope)) : [];
  if (missing.length > 0) throw new MissingScopesError(missing, 'Add them under OAuth & Permissions, and reinstall it');
}

/** Asks for a socket's address, and does not connect to it. */
async function verifyAppToken(config: SlackBotConfig): Promise<void> {
  const client = new webApi.WebClient(config.appToken, createSlackApi(config, defaultChatAdapterOptions).settings);
  await client.apps.connections.open().catch((error: unknown) => rethrowSlackError(error, 'appToken'));
}

function rethrowWithHint(hint: string): (error: unknown) => never {
  return (error) => {
    if (!(error instanceof RejectedCredentialsError)) throw error;
    throw new RejectedCredentialsError(error.keys, error.code, `${error.message}. ${hint}`);
  };
}
