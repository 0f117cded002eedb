import { z } from 'zod';
import type { FakePlatformContext } from '../chat/chat-fake.js';
import type { App } from './fake.js';

const importable = z.strictObject({
  scopes: z.strictObject({ tenant: z.array(z.string()), user: z.array(z.string()) }),
});

/** What an admin does at open.feishu.cn/app. */
export function developerConsole({ connections }: FakePlatformContext, app: App) {
  return {
    createApp: () => void Object.assign(app, { released: false, scopes: new Set(), events: new Set() }),
    importScopes(json: string) {
      for (const scope of importable.parse(JSON.parse(json)).scopes.tenant) app.scopes.add(scope);
    },
    subscribe(events: string[]) {
      if (connections() === 0) throw new Error('No connection detected: start the client before saving');
      for (const event of events) app.events.add(event);
    },
    release: () => void Object.assign(app, { released: true }),
  };
}
