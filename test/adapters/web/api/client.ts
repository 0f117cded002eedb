import { expect } from 'vitest';
import { z } from 'zod';
import type { RunningService } from '../../../../adapters/cli/service.js';
import { openApiKeys } from '../../../../src/access/api-keys.js';
import { randomId } from '../../../../src/base/digest.js';

export const keyFor = ({ runtime }: RunningService, who: string, agents?: string[]) =>
  openApiKeys(runtime.store).create({ name: randomId(), person: `${who}@example.com`, agents });

/** A client with a new key, which holds every response against what the server's OpenAPI document promises. */
export async function clientOf(service: RunningService, who: string, agents?: string[]) {
  const { key, id } = await keyFor(service, who, agents);
  const { paths, components } = await (await fetch(`${service.url}/openapi.json`)).json();
  const send = (path: string, { headers, ...init }: RequestInit = {}) =>
    fetch(`${service.url}/api/v1/${path}`, {
      ...init,
      headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json', ...headers },
    });

  function documented(path: string, status: number, type: string, body) {
    const [operation] = Object.values(paths[`/api/v1/${path.split('?')[0]}`]);
    const schema = components.schemas[operation.responses[status].content[type].schema.$ref.split('/').at(-1)];
    z.fromJSONSchema(schema).parse(body);
    if (schema.properties) expect(Object.keys(schema.properties)).toEqual(expect.arrayContaining(Object.keys(body)));
    return body;
  }

  async function json(path: string, init?: RequestInit) {
    const response = await send(path, init);
    const body = documented(path, response.status, 'application/json', await response.json());
    return { ...body, http: response.status, headers: response.headers };
  }

  async function* events(body: object, signal?: AbortSignal) {
    const headers = { accept: 'text/event-stream' };
    const response = await send('ask', { method: 'POST', body: JSON.stringify(body), headers, signal });
    let unread = '';
    for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
      const frames = (unread + text).split('\n\n');
      unread = frames.pop();
      for (const frame of frames.filter((each) => each.startsWith('data: ')))
        yield documented('ask', response.status, 'text/event-stream', JSON.parse(frame.slice(6)));
    }
  }

  const ask = (body: unknown, init?: RequestInit) =>
    json('ask', { method: 'POST', body: JSON.stringify(body), ...init });
  return { id, send, json, ask, events };
}
