import { FormError, type FormIssue } from '../../../../src/app/admin/form-error.js';
import type { BotConfig } from '../../../../src/app/config/bot-config.js';
import { distinctBy } from '../../../../src/base/distinct-by.js';
import { problemMessage } from '../../../../src/base/problem.js';
import type { BotCheck } from '../../../shared/app-setup.js';
import {
  hasPlatformCode,
  isPlatformFailure,
  MissingScopesError,
  RejectedCredentialsError,
} from '../../../shared/platform-error.js';

export interface BotTestServices {
  readonly botChecks: (bot: BotConfig) => Promise<readonly BotCheck[]>;
}

/** Asks the platform, as `tabletalk check` does. Throws a `FormError` for each failure that `counts`. */
export async function testBot(
  { botChecks }: BotTestServices,
  bot: BotConfig,
  counts: (error: unknown) => boolean = () => true,
): Promise<void> {
  const results = await Promise.allSettled((await botChecks(bot)).map((check) => check()));
  const issues = results.flatMap((result) =>
    result.status === 'rejected' && counts(result.reason) ? [describeBotError(result.reason)] : [],
  );
  if (issues.length > 0) throw new FormError(distinctBy(issues, (each) => JSON.stringify(each)));
}

/** A Feishu app gets its scopes and its release only after it has connected, so those must not stop a save. */
export function preventsConnecting(error: unknown): boolean {
  return error instanceof RejectedCredentialsError || hasPlatformCode(error, 'unreachable');
}

export function describeBotError(error: unknown): FormIssue {
  if (error instanceof RejectedCredentialsError) {
    const { keys, code } = error;
    return { field: keys[0], ...problemMessage('bot_credentials_rejected', { keys: keys.join(' / '), code }) };
  }
  if (error instanceof MissingScopesError)
    return problemMessage('bot_scopes_missing', { scopes: error.scopes.join(', ') });
  if (hasPlatformCode(error, 'unreachable')) return problemMessage('bot_unreachable');
  if (isPlatformFailure(error, 'not_released')) return problemMessage('bot_not_released');
  return problemMessage('bot_failed', { text: (error as Error).message });
}
