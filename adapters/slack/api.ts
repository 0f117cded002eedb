import { type Logger, LogLevel, webApi } from '@slack/bolt';
import { type Dispatcher, fetch, type RequestInit } from 'undici';
import type { SlackBotConfig } from '../../src/config/bot.js';
import { proxyDispatcher } from '../../src/proxy.js';
import { createPacer, type Limit, type Pacer } from '../pacer.js';
import { remembered } from '../remembered.js';
import type { SurfaceOptions } from '../surface.js';
import { rethrow } from './errors.js';

export interface Self {
  readonly userId: string;
  readonly teamId: string;
  readonly enterpriseId?: string;
}

export interface SlackApi {
  readonly client: webApi.WebClient;
  /** What each of the SDK's clients is built from. */
  readonly settings: webApi.WebClientOptions;
  readonly dispatcher: Dispatcher;
  readonly pacer: Pacer;
  readonly self: () => Promise<Self>;
  /** Runs a call within its method's limit. */
  call<T>(method: Method, call: () => Promise<T>): Promise<T>;
  /** Every page of a list, or those up to the first that is `enough`. */
  pages<T extends webApi.WebAPICallResult>(
    method: Method,
    get: (cursor?: string) => Promise<T>,
    enough?: (page: T) => boolean,
  ): Promise<T[]>;
}

type Method = keyof typeof callsPerMinute;

const callsPerMinute = {
  'agents.sessions.setStatus': 100,
  'auth.test': 100,
  'chat.update': 50,
  'conversations.history': 50,
  'conversations.info': 50,
  'conversations.members': 100,
  'conversations.open': 50,
  'conversations.replies': 50,
  'files.completeUploadExternal': 100,
  'files.getUploadURLExternal': 100,
  'files.info': 100,
  'usergroups.list': 20,
  'users.info': 100,
  'users.list': 20,
  'users.lookupByEmail': 50,
} as const;

const ignore = (): void => {};
/** The SDK logs payloads and socket tickets. Every failure also reaches us as an error. */
const logger: Logger = {
  debug: ignore,
  info: ignore,
  warn: ignore,
  error: ignore,
  setLevel: ignore,
  setName: ignore,
  getLevel: () => LogLevel.ERROR,
};

export function slackApi(config: SlackBotConfig, { paced, timeoutMs }: SurfaceOptions): SlackApi {
  const dispatcher = proxyDispatcher();
  const settings: webApi.WebClientOptions = {
    fetch: (url, request) => fetch(url, { ...(request as RequestInit), dispatcher }),
    slackApiUrl: config.apiUrl,
    logger,
    timeout: timeoutMs,
    // The SDK's retries can post twice, and its wait after a 429 stops every chat at once.
    retryConfig: { retries: 0 },
    rejectRateLimitedCalls: true,
    maxRequestConcurrency: Number.POSITIVE_INFINITY,
  };
  const client = new webApi.WebClient(config.botToken, settings);
  const pacer = createPacer(paced);
  const call: SlackApi['call'] = (method, request) => pacer.run([methodLimit(method)], () => request().catch(rethrow));

  const pages: SlackApi['pages'] = async (method, get, enough) => {
    const found = [];
    let cursor: string | undefined;
    do {
      const page = await call(method, () => get(cursor));
      found.push(page);
      cursor = enough?.(page) ? undefined : page.response_metadata?.next_cursor;
    } while (cursor);
    return found;
  };

  const self = remembered(async (): Promise<Self> => {
    const { user_id, team_id, enterprise_id } = await call('auth.test', () => client.auth.test());
    if (!user_id || !team_id) throw new Error('Slack did not say whose token botToken is');
    return { userId: user_id, teamId: team_id, enterpriseId: enterprise_id || undefined };
  });

  return { client, settings, dispatcher, pacer, self, call, pages };
}

export function methodLimit(method: Method): Limit {
  return { key: method, calls: callsPerMinute[method], perMs: 60_000 };
}
