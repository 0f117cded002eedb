import {
  Client,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  StreamableHTTPClientTransport,
  type Transport,
} from '@modelcontextprotocol/client';
import { DEFAULT_INHERITED_ENV_VARS, StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { fetch } from 'undici';
import { proxyDispatcher } from '../../base/proxy.js';
import { version } from '../../base/version.js';
import type { ToolServerConfig } from './tool-server-config.js';

const maxOutputLength = 6000;
const dispatcher = proxyDispatcher();

/** The client declares no capability, so a server cannot ask for a model call, a person's input or a folder. */
export async function connectToolServer(config: ToolServerConfig): Promise<Client> {
  const client = new Client({ name: 'tabletalk', version });
  try {
    await client.connect(createTransport(config), { timeout: config.timeout });
    return client;
  } catch (error) {
    await client.close();
    throw error;
  }
}

/** A server that refuses a call, for example for its arguments, has answered it. */
export async function callTool(
  client: Client,
  call: Parameters<Client['callTool']>[0],
  options: { signal: AbortSignal; timeout: number },
): Promise<{ text: string; isError: boolean }> {
  try {
    const { content, structuredContent, isError = false } = await client.callTool(call, options);
    const text = content.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n');
    return { text: (text || JSON.stringify(structuredContent ?? '')).slice(0, maxOutputLength), isError };
  } catch (error) {
    if (!(error instanceof ProtocolError)) throw error;
    return { text: error.message.slice(0, maxOutputLength), isError: true };
  }
}

export function isTimeout(error: unknown): boolean {
  return error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout;
}

function createTransport(config: ToolServerConfig): Transport {
  if ('url' in config)
    return new StreamableHTTPClientTransport(new URL(config.url), {
      requestInit: { headers: config.headers },
      // A redirect would carry the headers and the arguments to an address that nobody configured.
      fetch: ((url: string, init: object) =>
        fetch(url, { ...init, dispatcher, redirect: 'error' })) as unknown as typeof globalThis.fetch,
    });
  // The SDK adds these from our own environment, and Node leaves out a variable that is undefined.
  const unset = Object.fromEntries(DEFAULT_INHERITED_ENV_VARS.map((name) => [name, undefined as unknown as string]));
  const { command, args, cwd, env } = config;
  // What a server prints may hold its arguments or its secrets, which no log may.
  return new StdioClientTransport({ command, args, cwd, env: { ...unset, ...env }, stderr: 'ignore' });
}
