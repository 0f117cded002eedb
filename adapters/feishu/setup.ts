import type { AppSetup } from '../app-setup.js';

export const feishuScopes = [
  'im:message.p2p_msg:readonly',
  'im:message.group_at_msg:readonly',
  'im:message:send_as_bot',
  'im:message:readonly',
  'im:resource',
  'im:chat:readonly',
  'contact:contact.base:readonly',
  'contact:user.base:readonly',
  'contact:user.department:readonly',
  'contact:user.email:readonly',
  'contact:user.employee:readonly',
  'contact:user.id:readonly',
  'contact:department.base:readonly',
  'contact:department.organize:readonly',
  'contact:group:readonly',
] as const;

/** Lets people ask about a file in a group, and follow up without a mention. Feishu counts it as sensitive. */
export const feishuOptionalScopes = ['im:message.group_msg'] as const;

export const feishuEvents = [
  'im.message.receive_v1',
  'im.chat.member.bot.added_v1',
  'im.chat.member.user.added_v1',
  'im.chat.member.user.deleted_v1',
  'im.chat.member.user.withdrawn_v1',
  'im.chat.updated_v1',
] as const;

export const feishuCallbacks = ['card.action.trigger'] as const;

export const feishuSteps = [
  'Create a custom app at https://open.feishu.cn/app (Lark: https://open.larksuite.com/app) and add the Bot feature.',
  'Under Permissions & Scopes, add the scopes, and set the range of contacts the app may read to all members.',
  'Copy the App ID and App Secret from Credentials & Basic Info into the config, and start Tabletalk.',
  'Under Events & Callbacks, choose the persistent connection for both events and callbacks, then add the events and the callback.',
  'Release a version that is available to everyone who will ask, and add the bot to a group or message it.',
] as const;

export const feishuApp: AppSetup = {
  name: 'feishu',
  title: 'Feishu',
  preset: { platform: 'feishu' },
  credentials: [
    { key: 'appId', variable: 'FEISHU_APP_ID', label: 'App ID, cli_…' },
    { key: 'appSecret', variable: 'FEISHU_APP_SECRET', label: 'App Secret' },
  ],
  steps: feishuSteps,
  lists: {
    Scopes: indented(feishuScopes),
    'Recommended, for files in groups and for replies in threads': indented(feishuOptionalScopes),
    Events: indented(feishuEvents),
    Callback: indented(feishuCallbacks),
  },
};

export const larkApp: AppSetup = {
  ...feishuApp,
  name: 'lark',
  title: 'Lark',
  preset: { platform: 'feishu', apiUrl: 'https://open.larksuite.com' },
};

function indented(items: readonly string[]): string {
  return items.map((item) => `  ${item}`).join('\n');
}
