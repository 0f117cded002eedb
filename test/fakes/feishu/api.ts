import type { FakePlatformContext } from '../chat/chat-fake.js';
import type { FakeApiOperation } from '../chat/fault-injector.js';
import { FakeApiError, type FakeApiRequest, type FakePlatformApi } from '../chat/server.js';
import { contactRoutes } from './contact-routes.js';
import { documentRoutes } from './document-routes.js';
import type { App } from './fake.js';
import { messageRoutes } from './message-routes.js';
import { failure, type Route, rateLimited } from './route.js';
import { clientConfig } from './wire.js';

const scopesNeeded: [RegExp, string][] = [
  [/sheets/, 'sheets:spreadsheet:readonly'],
  [/bitable/, 'bitable:app:readonly'],
  [/wiki/, 'wiki:wiki:readonly'],
  [/metas/, 'drive:drive.metadata:readonly'],
  [/permissions.*auth/, 'docs:permission.member:auth'],
  [/permissions.*members/, 'docs:permission.member:retrieve'],
  [/permissions.*public/, 'docs:permission.setting:read'],
  [/reactions/, 'im:message.reactions:write_only'],
  [/^(POST|PATCH) .*messages/, 'im:message:send_as_bot'],
  [/^GET .*messages/, 'im:message:readonly'],
  [/images|files/, 'im:resource'],
  [/chats/, 'im:chat:readonly'],
  [/batch_get_id/, 'contact:user.id:readonly'],
  [/group/, 'contact:group:readonly'],
  [/contact/, 'contact:contact.base:readonly'],
];

export function feishuApi(setting: FakePlatformContext, app: App): FakePlatformApi {
  const routes = [
    ...signInRoutes(setting, app),
    ...messageRoutes(setting, app),
    ...contactRoutes(setting, app),
    ...documentRoutes(app),
  ].map(([name, operation, handle]) => ({
    name,
    operation,
    handle,
    pattern: new RegExp(`^${name.replaceAll('*', '([^/]+)')}$`),
  }));

  function admit(request: FakeApiRequest, name: string, operation: FakeApiOperation) {
    if (operation === 'connect' || name.includes('tenant_access_token')) return;
    if (request.headers.authorization !== `Bearer ${app.token}`) throw failure(99991663, 'Invalid access token');
    const needed = scopesNeeded.find(([pattern]) => pattern.test(name))?.[1];
    if (needed && !(app.released && app.scopes.has(needed)))
      throw failure(
        99991672,
        `Access denied. One of the following scopes is required: [${needed}]. https://open.feishu.cn/app/`,
      );
    if (!name.includes('/contact/')) {
      if (app.meteredCalls.length >= app.quota)
        throw failure(99991403, "This month's API call quota has been exceeded", 429);
      app.meteredCalls.push(name);
    }
    const wait = setting.faults.waitFor(name, 50, 1_000) || setting.faults.waitFor(`${name} a minute`, 1_000, 60_000);
    if (wait) throw new FakeApiError(rateLimited(wait));
  }

  return {
    rateLimited,
    endpoint(request) {
      const line = `${request.method} ${request.url.pathname.replace('/open-apis', '')}`;
      const route = routes.find(({ pattern }) => pattern.test(line));
      if (!route) return undefined;
      const { name, operation, handle, pattern } = route;
      return {
        name,
        operation,
        async run() {
          admit(request, name, operation);
          const isJson = request.headers['content-type']?.startsWith('application/json') && request.body.length > 0;
          const json = isJson ? JSON.parse(String(request.body)) : {};
          const body = await handle(
            { ...request, json, query: request.url.searchParams },
            ...(pattern.exec(line) ?? []).slice(1),
          );
          return { body: Buffer.isBuffer(body) ? body : { code: 0, msg: 'success', ...body } };
        },
      };
    },
  };
}

function signInRoutes({ url }: FakePlatformContext, app: App): Route[] {
  return [
    [
      'POST /auth/v3/tenant_access_token/internal',
      'auth',
      ({ json }) => {
        if (json.app_id !== app.appId) throw failure(10003, 'invalid param', 200);
        if (json.app_secret !== app.appSecret) throw failure(10014, 'app secret invalid', 200);
        return { tenant_access_token: app.token, expire: 7200 };
      },
    ],
    [
      'POST /callback/ws/endpoint',
      'connect',
      ({ json }) => {
        if (json.AppID !== app.appId || json.AppSecret !== app.appSecret) throw failure(514, 'auth failed', 200);
        const URL = `${url.replace('http', 'ws')}/ws?fpid=1&device_id=1&service_id=1`;
        return { data: { URL, ClientConfig: clientConfig(app) } };
      },
    ],
    [
      'GET /bot/v3/info',
      'auth',
      () => {
        if (!app.released) throw failure(11205, 'app do not have bot', 200);
        return { bot: { open_id: app.botId, app_name: 'Tabletalk', activate_status: 2 } };
      },
    ],
    [
      'GET /application/v6/scopes',
      'auth',
      () => {
        const grant_status = app.released ? 1 : 2;
        return {
          data: { scopes: [...app.scopes].map((scope_name) => ({ scope_name, grant_status, scope_type: 'tenant' })) },
        };
      },
    ],
  ];
}
