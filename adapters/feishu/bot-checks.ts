import type { FeishuBotConfig } from '../../src/app/config/bot-config.js';
import type { BotCheck } from '../shared/app-setup.js';
import { defaultChatAdapterOptions } from '../shared/chat-adapter.js';
import { MissingScopesError } from '../shared/platform-error.js';
import { createFeishuApi, type FeishuApi, fetchFeishuBotId } from './api.js';
import { feishuOptionalScopes, feishuScopes, formatFeishuScopes } from './setup.js';

const grantedStatus = 1;

export function feishuBotChecks(config: FeishuBotConfig): BotCheck[] {
  const api = createFeishuApi(config, defaultChatAdapterOptions);
  // An unreleased app has no scopes, so check the release first and report only that.
  return [() => fetchFeishuBotId(api).then(() => verifyScopes(api))];
}

/** Reads the list of granted scopes, because scopes for events and single fields cannot be tested with a call. */
async function verifyScopes({ client, call }: FeishuApi): Promise<string[]> {
  const { data } = await call('scopes', () => client.application.v6.scope.list());
  const grantedScopes = (data?.scopes ?? []).filter(
    ({ grant_status, scope_type }) => grant_status === grantedStatus && scope_type !== 'user',
  );
  const isMissing = (scope: string): boolean => !grantedScopes.some(({ scope_name }) => scope_name === scope);
  const missing = feishuScopes.filter(isMissing);
  const optional = Object.entries(feishuOptionalScopes).filter(([scope]) => isMissing(scope));
  if (missing.length > 0) {
    const json = formatFeishuScopes([...missing, ...optional.map(([scope]) => scope)]);
    throw new MissingScopesError(missing, `Import ${json} under Permissions & Scopes, and release a version`);
  }
  return optional.map(([scope, use]) => `without the scope ${scope}, there are no ${use}`);
}
