import {
  Client,
  CTenantAccessToken,
  DefaultCache,
  defaultHttpInstance,
  type HttpInstance,
  type Logger,
} from '@larksuiteoapi/node-sdk';
import { z } from 'zod';
import type { FeishuBotConfig } from '../../src/config/bot.js';
import { proxyAgent } from '../../src/proxy.js';
import { createPacer, type Limit, type Pacer } from '../pacer.js';
import { hasCode, PlatformError } from '../platform-error.js';
import type { SurfaceOptions } from '../surface.js';
import { errorIn } from './errors.js';
import { type Metered, watchQuota } from './quota.js';

export interface FeishuApi {
  readonly client: Client;
  /** What each of the SDK's clients is built from. */
  readonly settings: { appId: string; appSecret: string; domain: string; httpInstance: HttpInstance; logger: Logger };
  readonly pacer: Pacer;
  /** Runs a call that counts against the monthly quota, and again with a new token if the one held is rejected. */
  readonly metered: Metered;
  /** The same, within an endpoint's own rate limits. */
  call<T>(endpoint: string, call: () => Promise<T>): Promise<T>;
  /** For the contact directory, whose calls do not count against the quota. */
  callUnmetered<T>(endpoint: string, call: () => Promise<T>): Promise<T>;
}

/** What Feishu answers about the bot of an app that has none, or has no released version. */
export const notReleased = '11205';
const rejectedToken = ['99991661', '99991663', '99991664'];

const ignore = (): void => {};
/** The SDK logs whole requests, the app secret among them. Every failure also reaches us as an error. */
const logger: Logger = { error: ignore, warn: ignore, info: ignore, debug: ignore, trace: ignore };

export function feishuApi(
  config: FeishuBotConfig,
  { paced, timeoutMs }: SurfaceOptions,
  onQuotaChange: (exhausted: boolean) => void = ignore,
): FeishuApi {
  const { appId, appSecret, apiUrl = 'https://open.feishu.cn' } = config;
  const domain = apiUrl.replace(/\/+$/, '');
  const settings = { appId, appSecret, domain, httpInstance: strictHttp(appSecret, timeoutMs), logger };
  // The SDK's default cache is shared by the whole process, and keeps a rejected token.
  const cache = new DefaultCache();
  const pacer = createPacer(paced);

  async function authorized<T>(call: () => Promise<T>): Promise<T> {
    try {
      return await call();
    } catch (error) {
      if (!hasCode(error, ...rejectedToken)) throw error;
      await cache.set(CTenantAccessToken, '', undefined, { namespace: appId });
      return call();
    }
  }

  const withinQuota = watchQuota(onQuotaChange);
  const metered: Metered = (call) => withinQuota(() => authorized(call));
  return {
    client: new Client({ ...settings, cache }),
    settings,
    pacer,
    metered,
    call: (endpoint, call) => pacer.run(endpointLimits(endpoint), () => metered(call)),
    callUnmetered: (endpoint, call) => pacer.run(endpointLimits(endpoint), () => authorized(call)),
  };
}

export async function ownId({ client, call }: FeishuApi): Promise<string> {
  const reply = await call('bot', () =>
    client.request<unknown>({ method: 'GET', url: '/open-apis/bot/v3/info' }),
  ).catch((error: unknown) => (hasCode(error, notReleased) ? undefined : Promise.reject(error)));
  const info = z.object({ bot: z.object({ open_id: z.string().min(1) }) }).safeParse(reply).data;
  if (info) return info.bot.open_id;
  const advice = 'Add the Bot feature, set up the events while `tabletalk serve` runs, and release a version';
  throw new PlatformError(
    'failed',
    notReleased,
    `Feishu accepts the credentials, but the app has no released bot. ${advice}`,
  );
}

export function endpointLimits(endpoint: string): Limit[] {
  return [
    { key: `second:${endpoint}`, calls: 50, perMs: 1_000 },
    { key: `minute:${endpoint}`, calls: 1_000, perMs: 60_000 },
  ];
}

/** The SDK's own has no timeout, and resolves (uploads to null) when a reply's `code` says that the call failed. */
function strictHttp(appSecret: string, timeoutMs: number): HttpInstance {
  const agent = proxyAgent();
  // axios would otherwise read the proxy variables by rules of its own.
  const http = defaultHttpInstance.create({ validateStatus: null, proxy: false, httpAgent: agent, httpsAgent: agent });
  http.interceptors.request.use((request) => {
    const transfer = request.responseType === 'stream' || request.url?.endsWith('/files');
    request.signal = AbortSignal.timeout(transfer ? 6 * timeoutMs : timeoutMs);
    return request;
  });
  http.interceptors.response.use(
    ({ status, headers, data, config }) => {
      const streamed = config.responseType === 'stream';
      const error = errorIn({ status, headers, body: data, url: config.url ?? '', streamed }, appSecret);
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
