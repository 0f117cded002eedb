import type { FeishuBotConfig } from '../../src/config/bot.js';
import type { BotTrial } from '../app-setup.js';
import { defaultSurfaceOptions } from '../surface.js';
import { type FeishuApi, feishuApi, ownId } from './api.js';
import { feishuOptionalScopes, feishuScopes, scopesJson } from './setup.js';

const granted = 1;

export function feishuTrials(config: FeishuBotConfig): BotTrial[] {
  const api = feishuApi(config, defaultSurfaceOptions);
  // An app has no scopes until it is released, which is then the one thing to say.
  return [() => ownId(api).then(() => verifyScopes(api))];
}

/** The list covers the scopes of events and of single fields too, which no call could try. */
async function verifyScopes({ client, call }: FeishuApi): Promise<string[]> {
  const { data } = await call('scopes', () => client.application.v6.scope.list());
  const held = (data?.scopes ?? []).filter(
    ({ grant_status, scope_type }) => grant_status === granted && scope_type !== 'user',
  );
  const lacks = (scope: string): boolean => !held.some(({ scope_name }) => scope_name === scope);
  const missing = feishuScopes.filter(lacks);
  const optional = Object.entries(feishuOptionalScopes).filter(([scope]) => lacks(scope));
  if (missing.length > 0) {
    const json = scopesJson([...missing, ...optional.map(([scope]) => scope)]);
    throw new Error(
      `The app lacks the scopes ${missing.join(', ')}. Import ${json} under Permissions & Scopes, and release a version`,
    );
  }
  return optional.map(([scope, use]) => `without the scope ${scope}, there are no ${use}`);
}
