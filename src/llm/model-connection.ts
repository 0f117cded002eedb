import type { OpenAI } from 'openai';
import type { Dispatcher } from 'undici';
import { Problem } from '../base/problem.js';
import { proxyDispatcher } from '../base/proxy.js';
import type { ModelConfig } from './model-config.js';
import { ModelServerError } from './model-problem.js';

/** Runs one request. Aborts it if `resetIdleTimeout` is not called within the model's `timeout`. */
type ModelConnection = <T>(
  signal: AbortSignal | undefined,
  request: (client: OpenAI, signal: AbortSignal, resetIdleTimeout: () => void) => Promise<T>,
) => Promise<T>;

/** The longest delay that `setTimeout` accepts. */
const maxTimerMs = 2 ** 31 - 1;

let dispatcher: Dispatcher | undefined;

export function createModelConnection(config: ModelConfig): ModelConnection {
  let clientPromise: Promise<OpenAI> | undefined;
  return async (signal, request) => {
    clientPromise ??= openClient(config);
    const client = await clientPromise;
    signal?.throwIfAborted();
    const controller = new AbortController();
    const forwardAbort = (): void => controller.abort(signal?.reason);
    signal?.addEventListener('abort', forwardAbort);
    const timer = setTimeout(
      () => controller.abort(new Problem('model_silent', { seconds: config.timeout / 1000 })),
      config.timeout,
    );
    try {
      // The SDK's delay between retries cannot be aborted, so reject on abort without waiting for the SDK.
      return await new Promise((resolve, reject) => {
        controller.signal.addEventListener('abort', () => reject(controller.signal.reason));
        request(client, controller.signal, () => void timer.refresh()).then(resolve, reject);
      });
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', forwardAbort);
    }
  };
}

async function openClient({ baseUrl, apiKey }: ModelConfig): Promise<OpenAI> {
  const [{ OpenAI }, { fetch }] = await Promise.all([import('openai'), import('undici')]);
  // The model's `timeout` is the only limit, and may be longer than those of undici and the SDK.
  dispatcher ??= proxyDispatcher({ headersTimeout: 0, bodyTimeout: 0 });

  /** The SDK's errors lose the message when a server's error body is not in OpenAI's format. */
  class ModelServerClient extends OpenAI {
    protected override makeStatusError(status: number, json: object | undefined, text: string | undefined): never {
      throw new ModelServerError(status, json ?? text);
    }
  }
  return new ModelServerClient({
    baseURL: baseUrl,
    // Local servers need no key, but the SDK will not start without one.
    apiKey: apiKey ?? 'none',
    logLevel: 'off',
    timeout: maxTimerMs,
    fetch: ((url: string, init: object) => fetch(url, { ...init, dispatcher })) as unknown as typeof globalThis.fetch,
  });
}
