import { webApi } from '@slack/bolt';
import { UndeliverableError } from '../../src/conversation/destination.js';
import { PlatformError, PlatformRateLimitError, RejectedCredentialsError } from '../shared/platform-error.js';

const { WebAPIHTTPError, WebAPIPlatformError, WebAPIRateLimitedError, WebAPIRequestError } = webApi;

const credentialErrorPattern =
  /^(invalid_auth|not_authed|account_inactive|token_revoked|token_expired|not_allowed_token_type)$/;
const refusedErrorPattern =
  /^(invalid_blocks(_format)?|msg_(blocks_)?too_long|invalid_attachments|invalid_arguments|no_text)$/;
const undeliverableErrorPattern =
  /^(channel_not_found|not_in_channel|is_archived|restricted_action\w*|message_not_found|thread_not_found|cant_update_message|edit_window_closed|cannot_reply_to_message|cannot_dm_bot|user_disabled|messages_tab_disabled|file_uploads_\w*disabled)$/;

/** The code of a refusal over an image that Slack is still processing. */
export const imageNotReadyCode = 'invalid_slack_file';

/**
 * Rethrows an SDK error as one of our error classes. The SDK's message is dropped, because it can quote a header that
 * contains the token.
 */
export function rethrowSlackError(error: unknown, token: 'botToken' | 'appToken' = 'botToken'): never {
  if (error instanceof WebAPIRateLimitedError) throw new PlatformRateLimitError(1_000 * error.retryAfter, 'narrowest');
  if (error instanceof WebAPIHTTPError) {
    throw new PlatformError('failed', `http_${error.statusCode}`, `Slack answered HTTP ${error.statusCode}`);
  }
  if (!(error instanceof WebAPIPlatformError)) {
    const reason = describeNetworkError(error instanceof WebAPIRequestError ? error.original : error);
    throw new PlatformError('failed', 'unreachable', `Slack could not be reached (${reason})`);
  }
  const { data } = error;
  // For a reply that is not JSON, the SDK puts the whole body here.
  const code = /^\w{1,60}$/.test(data.error) ? data.error : 'unreadable_reply';
  if (/^rate_?limited$/.test(code))
    throw new PlatformRateLimitError(1_000 * (data.response_metadata?.retryAfter ?? 1), 'narrowest');
  if (credentialErrorPattern.test(code))
    throw new RejectedCredentialsError([token], code, `Slack rejected ${token} (${code})`);
  if (undeliverableErrorPattern.test(code)) throw new UndeliverableError(`Slack will not deliver this (${code})`);
  if (refusedErrorPattern.test(code)) {
    const platformMessage = data.response_metadata?.messages?.join(' ') ?? '';
    const cause = platformMessage.includes('slack_file') ? imageNotReadyCode : code;
    throw new PlatformError('refused', cause, `Slack refused the message (${code})`, platformMessage);
  }
  const needed = 'needed' in data ? `: ${token} needs the scope ${data.needed}` : '';
  throw new PlatformError('failed', code, `Slack answered ${code}${needed}`);
}

function describeNetworkError(error: unknown): string {
  if (!(error instanceof Error)) return 'the connection closed';
  if (error.name === 'TimeoutError') return 'no answer in time';
  return error.cause instanceof Error && 'code' in error.cause ? String(error.cause.code) : error.name;
}
