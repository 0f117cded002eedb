import { type Logger, LogLevel, webApi } from '@slack/bolt';
import { type Dispatcher, fetch, type RequestInit } from 'undici';
import type { SlackBotConfig } from '../../src/app/config/bot-config.js';
import { proxyDispatcher } from '../../src/base/proxy.js';
import { createCachedLoader } from '../shared/cached-loader.js';
import type { ChatAdapterOptions } from '../shared/chat-adapter.js';
import {
  createPlatformRateLimiter,
  type PlatformRateLimit,
  type PlatformRateLimiter,
} from '../shared/delivery/rate-limiter.js';
import { rethrowSlackError } from './errors.js';

export interface SlackBotIdentity {
  readonly userId: string;
  readonly teamId: string;
  readonly enterpriseId?: string;
}

export interface SlackApi {
  readonly client: webApi.WebClient;
  /** Constructor options shared by all SDK clients. */
  readonly settings: webApi.WebClientOptions;
  readonly dispatcher: Dispatcher;
  readonly rateLimiter: PlatformRateLimiter;
  readonly botIdentity: () => Promise<SlackBotIdentity>;
  /** Runs a call within its method's limit. */
  call<T>(method: SlackMethod, call: () => Promise<T>): Promise<T>;
  /** Fetches all pages of a list, or stops after the first page for which `shouldStop` returns true. */
  fetchPages<T extends webApi.WebAPICallResult>(
    method: SlackMethod,
    get: (cursor?: string) => Promise<T>,
    shouldStop?: (page: T) => boolean,
  ): Promise<T[]>;
}

type SlackMethod = keyof typeof callsPerMinute;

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
const silentLogger: Logger = {
  debug: ignore,
  info: ignore,
  warn: ignore,
  error: ignore,
  setLevel: ignore,
  setName: ignore,
  getLevel: () => LogLevel.ERROR,
};

export function createSlackApi(config: SlackBotConfig, { paced, timeoutMs }: ChatAdapterOptions): SlackApi {
  const dispatcher = proxyDispatcher();
  const settings: webApi.WebClientOptions = {
    fetch: (url, request) => fetch(url, { ...(request as RequestInit), dispatcher }),
    slackApiUrl: config.apiUrl,
    logger: silentLogger,
    timeout: timeoutMs,
    // The SDK's retries can post twice, and its wait after a 429 stops every chat at once.
    retryConfig: { retries: 0 },
    rejectRateLimitedCalls: true,
    maxRequestConcurrency: Number.POSITIVE_INFINITY,
  };
  const client = new webApi.WebClient(config.botToken, settings);
  const rateLimiter = createPlatformRateLimiter(paced);
  const call: SlackApi['call'] = (method, request) =>
    rateLimiter.run([slackMethodLimit(method)], () => request().catch(rethrowSlackError));

  const fetchPages: SlackApi['fetchPages'] = async (method, get, shouldStop) => {
    const found = [];
    let cursor: string | undefined;
    do {
      const page = await call(method, () => get(cursor));
      found.push(page);
      cursor = shouldStop?.(page) ? undefined : page.response_metadata?.next_cursor;
    } while (cursor);
    return found;
  };

  const botIdentity = createCachedLoader(async (): Promise<SlackBotIdentity> => {
    const { user_id, team_id, enterprise_id } = await call('auth.test', () => client.auth.test());
    if (!user_id || !team_id) throw new Error('Slack did not say whose token botToken is');
    return { userId: user_id, teamId: team_id, enterpriseId: enterprise_id || undefined };
  });

  return { client, settings, dispatcher, rateLimiter, botIdentity, call, fetchPages };
}

export function slackMethodLimit(method: SlackMethod): PlatformRateLimit {
  return { key: method, calls: callsPerMinute[method], perMs: 60_000 };
}
