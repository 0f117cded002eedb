import type { FakePlatformContext } from '../chat/chat-fake.js';
import { type FakeApiEndpoint, FakeApiError, type FakeApiRequest, type FakePlatformApi } from '../chat/server.js';
import type { App } from './fake.js';
import { messageMethods } from './message-methods.js';
import { failure, type Method, rateLimited } from './method.js';
import { peopleMethods } from './people-methods.js';

export function slackApi(setting: FakePlatformContext, app: App): FakePlatformApi {
  const { url, world, faults } = setting;
  const methods: Record<string, Method> = {
    'auth.test': ['auth', 100, () => ({ user_id: app.botId, bot_id: 'B1', team_id: app.team })],
    'apps.connections.open': ['connect', 50, () => ({ url: `${url.replace('http', 'ws')}/link?ticket=1` })],
    ...messageMethods(setting, app),
    ...peopleMethods(setting, app),
  };

  function method(name: string, { headers, body }: FakeApiRequest): FakeApiEndpoint | undefined {
    if (!methods[name]) return undefined;
    const [operation, perMinute, handle] = methods[name];
    return {
      name,
      operation,
      run() {
        const token = operation === 'connect' ? app.appToken : app.botToken;
        if (headers.authorization !== `Bearer ${token}`) throw failure('invalid_auth');
        const wait = faults.waitFor(name, perMinute, 60_000);
        if (wait) throw new FakeApiError(rateLimited(wait));
        return {
          headers: { 'x-oauth-scopes': app.scopes.join(',') },
          body: { ok: true, ...handle(Object.fromEntries(new URLSearchParams(String(body)))) },
        };
      },
    };
  }

  function transfer(direction: 'upload' | 'download', id: string, { headers, body }: FakeApiRequest): FakeApiEndpoint {
    return {
      name: direction,
      operation: direction,
      run() {
        const file = world.files.get(id);
        if (!file) return { status: 404, body: {} };
        if (direction === 'download') {
          return headers.authorization === `Bearer ${app.botToken}` ? { body: file.bytes } : { status: 403, body: {} };
        }
        if (body.length !== file.bytes.length) return { status: 400, body: {} };
        body.copy(file.bytes);
        return { body: Buffer.from(`OK - ${body.length}`) };
      },
    };
  }

  return {
    rateLimited,
    endpoint(request) {
      const [, area, name] = request.url.pathname.split('/');
      if (area === 'upload' || area === 'download') return transfer(area, name, request);
      return area === 'api' ? method(name, request) : undefined;
    },
  };
}
