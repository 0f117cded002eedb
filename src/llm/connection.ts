import type { OpenAI } from 'openai';
import type { Dispatcher } from 'undici';
import type { ModelConfig } from '../config/config.js';
import { Problem } from '../problem.js';
import { proxyDispatcher } from '../proxy.js';
import { ServerError } from './model-problem.js';

/** Runs one request, and gives it up when `alive` has not been called for the model's `timeout`. */
export type Connection = <T>(
  signal: AbortSignal | undefined,
  request: (client: OpenAI, signal: AbortSignal, alive: () => void) => Promise<T>,
) => Promise<T>;

/** The most that a timer takes. */
const neverMs = 2 ** 31 - 1;

let dispatcher: Dispatcher | undefined;

export function connectionTo(config: ModelConfig): Connection {
  let opening: Promise<OpenAI> | undefined;
  return async (signal, request) => {
    opening ??= openClient(config);
    const client = await opening;
    signal?.throwIfAborted();
    const stop = new AbortController();
    const forward = (): void => stop.abort(signal?.reason);
    signal?.addEventListener('abort', forward);
    const timer = setTimeout(
      () => stop.abort(new Problem('model_timeout', `The model was silent for ${config.timeout / 1000} s.`)),
      config.timeout,
    );
    try {
      // The SDK's waits between its own retries cannot be aborted, so they are not waited for.
      return await new Promise((resolve, reject) => {
        stop.signal.addEventListener('abort', () => reject(stop.signal.reason));
        request(client, stop.signal, () => void timer.refresh()).then(resolve, reject);
      });
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', forward);
    }
  };
}

async function openClient({ baseUrl, apiKey }: ModelConfig): Promise<OpenAI> {
  const [{ OpenAI }, { fetch }] = await Promise.all([import('openai'), import('undici')]);
  // The model's `timeout` is the only limit, and may be longer than those of undici and the SDK.
  dispatcher ??= proxyDispatcher({ headersTimeout: 0, bodyTimeout: 0 });

  /** The SDK's own errors lose the message of a server that does not shape it as OpenAI does. */
  class Client extends OpenAI {
    protected override makeStatusError(status: number, json: object | undefined, text: string | undefined): never {
      throw new ServerError(status, json ?? text);
    }
  }
  return new Client({
    baseURL: baseUrl,
    // Local servers need no key, but the SDK will not start without one.
    apiKey: apiKey ?? 'none',
    logLevel: 'off',
    timeout: neverMs,
    fetch: ((url: string, init: object) => fetch(url, { ...init, dispatcher })) as unknown as typeof globalThis.fetch,
  });
}
