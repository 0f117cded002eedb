import {
  Client,
  CTenantAccessToken,
  DefaultCache,
  defaultHttpInstance,
  type HttpInstance,
  type Logger,
} from '@larksuiteoapi/node-sdk';
import { z } from 'zod';
import type { FeishuBotConfig } from '../../src/app/config/bot-config.js';
import { proxyAgent, proxyFor } from '../../src/base/proxy.js';
import type { ChatAdapterOptions } from '../shared/chat-adapter.js';
import {
  createPlatformRateLimiter,
  type PlatformRateLimit,
  type PlatformRateLimiter,
} from '../shared/delivery/rate-limiter.js';
import { hasPlatformCode, PlatformError } from '../shared/platform-error.js';
import { toFeishuError } from './errors.js';
import { createQuotaTracker, type MeteredCallRunner } from './quota.js';

export interface FeishuApi {
  readonly client: Client;
  /** Constructor options shared by all SDK clients. */
  readonly settings: { appId: string; appSecret: string; domain: string; httpInstance: HttpInstance; logger: Logger };
  readonly rateLimiter: PlatformRateLimiter;
  /**
   * Runs a call that counts against the monthly quota. Retries once with a new token if the cached token is rejected.
   */
  readonly runMetered: MeteredCallRunner;
  /** Like `runMetered`, and also applies the endpoint's rate limits. */
  call<T>(endpoint: string, call: () => Promise<T>): Promise<T>;
  /** For the contact directory, whose calls do not count against the quota. */
  callUnmetered<T>(endpoint: string, call: () => Promise<T>): Promise<T>;
}

/** Feishu's error code when the app has no Bot feature or no released version. */
export const appNotReleasedCode = '11205';
const rejectedTokenCodes = ['99991661', '99991663', '99991664'];

const ignore = (): void => {};
/** The SDK logs whole requests, the app secret among them. Every failure also reaches us as an error. */
const silentLogger: Logger = { error: ignore, warn: ignore, info: ignore, debug: ignore, trace: ignore };

export function createFeishuApi(
  config: Pick<FeishuBotConfig, 'appId' | 'appSecret' | 'apiUrl'>,
  { paced, timeoutMs }: ChatAdapterOptions,
  onQuotaChange: (exhausted: boolean) => void = ignore,
): FeishuApi {
  const { appId, appSecret, apiUrl = 'https://open.feishu.cn' } = config;
  const domain = apiUrl.replace(/\/+$/, '');
  const settings = {
    appId,
    appSecret,
    domain,
    httpInstance: createHttpClient(appSecret, timeoutMs),
    logger: silentLogger,
  };
  // The SDK's default cache is shared by the whole process, and keeps a rejected token.
  const cache = new DefaultCache();
  const rateLimiter = createPlatformRateLimiter(paced);

  async function withTokenRefresh<T>(call: () => Promise<T>): Promise<T> {
    try {
      return await call();
    } catch (error) {
      if (!hasPlatformCode(error, ...rejectedTokenCodes)) throw error;
      await cache.set(CTenantAccessToken, '', undefined, { namespace: appId });
      return call();
    }
  }

  const withinQuota = createQuotaTracker(onQuotaChange);
  const runMetered: MeteredCallRunner = (call) => withinQuota(() => withTokenRefresh(call));
  return {
    client: new Client({ ...settings, cache }),
    settings,
    rateLimiter,
    runMetered,
    call: (endpoint, call) => rateLimiter.run(feishuEndpointLimits(endpoint), () => runMetered(call)),
    callUnmetered: (endpoint, call) => rateLimiter.run(feishuEndpointLimits(endpoint), () => withTokenRefresh(call)),
  };
}

export async function fetchFeishuBotId({ client, call }: FeishuApi): Promise<string> {
  const reply = await call('bot', () =>
    client.request<unknown>({ method: 'GET', url: '/open-apis/bot/v3/info' }),
  ).catch((error: unknown) => (hasPlatformCode(error, appNotReleasedCode) ? undefined : Promise.reject(error)));
  const info = z.object({ bot: z.object({ open_id: z.string().min(1) }) }).safeParse(reply).data;
  if (info) return info.bot.open_id;
  const advice = 'Add the Bot feature, set up the events while `tabletalk serve` runs, and release a version';
  throw new PlatformError(
    'not_released',
    appNotReleasedCode,
    `Feishu accepts the credentials, but the app has no released bot. ${advice}`,
  );
}

export function feishuEndpointLimits(endpoint: string): PlatformRateLimit[] {
  return [
    { key: `second:${endpoint}`, calls: 50, perMs: 1_000 },
    { key: `minute:${endpoint}`, calls: 1_000, perMs: 60_000 },
  ];
}

/**
 * Replaces the SDK's HTTP client, which has no timeout and resolves (to null for uploads) even when the response `code`
 * reports a failure.
 */
function createHttpClient(appSecret: string, timeoutMs: number): HttpInstance {
  const agent = proxyAgent();
  // axios would otherwise read the proxy variables by rules of its own.
  const http = defaultHttpInstance.create({ validateStatus: null, proxy: false });
  http.interceptors.request.use((request) => {
    // The proxy's agent closes each connection. Node's own keeps it, which saves a TLS handshake on each later call.
    if (proxyFor(http.getUri(request))) Object.assign(request, { httpAgent: agent, httpsAgent: agent });
    const isFileTransfer = request.responseType === 'stream' || request.url?.endsWith('/files');
    request.signal = AbortSignal.timeout(isFileTransfer ? 6 * timeoutMs : timeoutMs);
    return request;
  });
  http.interceptors.response.use(
    ({ status, headers, data, config }) => {
      const streamed = config.responseType === 'stream';
      const error = toFeishuError({ status, headers, body: data, url: config.url ?? '', streamed }, appSecret);
      if (!error) return '$return_headers' in config ? { data, headers } : data;
      if (streamed) data.destroy();
      throw error;
    },
    ({ code = 'unknown error' }: { code?: string }) => {
      const reason = code === 'ERR_CANCELED' ? 'no answer in time' : code;
      throw new PlatformError('failed', 'unreachable', `Feishu could not be reached (${reason})`);
    },
  );
  return http as HttpInstance;
}
