import { webApi } from '@slack/bolt';
import { Undeliverable } from '../../src/conversation/place.js';
import { PlatformError, RateLimited } from '../platform-error.js';

const { WebAPIHTTPError, WebAPIPlatformError, WebAPIRateLimitedError, WebAPIRequestError } = webApi;

const credentials = /^(invalid_auth|not_authed|account_inactive|token_revoked|token_expired|not_allowed_token_type)$/;
const refused = /^(invalid_blocks(_format)?|msg_(blocks_)?too_long|invalid_attachments|invalid_arguments|no_text)$/;
const undeliverable =
  /^(channel_not_found|not_in_channel|is_archived|restricted_action\w*|message_not_found|thread_not_found|cant_update_message|edit_window_closed|cannot_reply_to_message|cannot_dm_bot|user_disabled|messages_tab_disabled|file_uploads_\w*disabled)$/;

/** The code of a refusal over an image that Slack is still processing. */
export const imageNotReady = 'invalid_slack_file';

/** Throws what an SDK error means. Its own message is not kept, since a bad header is quoted there, token and all. */
export function rethrow(error: unknown, token: 'botToken' | 'appToken' = 'botToken'): never {
  if (error instanceof WebAPIRateLimitedError) throw new RateLimited(1_000 * error.retryAfter, 'narrowest');
  if (error instanceof WebAPIHTTPError) {
    throw new PlatformError('failed', `http_${error.statusCode}`, `Slack answered HTTP ${error.statusCode}`);
  }
  if (!(error instanceof WebAPIPlatformError)) {
    const reason = whyUnreachable(error instanceof WebAPIRequestError ? error.original : error);
    throw new PlatformError('failed', 'unreachable', `Slack could not be reached (${reason})`);
  }
  const { data } = error;
  // For a reply that is not JSON, the SDK puts the whole body here.
  const code = /^\w{1,60}$/.test(data.error) ? data.error : 'unreadable_reply';
  if (/^rate_?limited$/.test(code))
    throw new RateLimited(1_000 * (data.response_metadata?.retryAfter ?? 1), 'narrowest');
  if (credentials.test(code)) throw new PlatformError('credentials', code, `Slack rejected ${token} (${code})`);
  if (undeliverable.test(code)) throw new Undeliverable(`Slack will not deliver this (${code})`);
  if (refused.test(code)) {
    const said = data.response_metadata?.messages?.join(' ') ?? '';
    const cause = said.includes('slack_file') ? imageNotReady : code;
    throw new PlatformError('refused', cause, `Slack refused the message (${code})`, said);
  }
  const needed = 'needed' in data ? `: ${token} needs the scope ${data.needed}` : '';
  throw new PlatformError('failed', code, `Slack answered ${code}${needed}`);
}

function whyUnreachable(error: unknown): string {
  if (!(error instanceof Error)) return 'the connection closed';
  if (error.name === 'TimeoutError') return 'no answer in time';
  return error.cause instanceof Error && 'code' in error.cause ? String(error.cause.code) : error.name;
}
