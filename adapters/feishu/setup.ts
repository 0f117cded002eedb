import type { AppSetup } from '../shared/app-setup.js';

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

/** For links to Sheets and Bases. They give the app only the documents that are shared with it. */
export const feishuDocumentScopes = {
  'sheets:spreadsheet:readonly': 'questions about linked Sheets',
  'bitable:app:readonly': 'questions about linked Bases',
  'wiki:wiki:readonly': 'questions about Sheets and Bases in a wiki',
  'drive:drive.metadata:readonly': 'look-ups of linked documents',
  'docs:permission.member:retrieve': "checks of a linked document's collaborators",
  'docs:permission.member:auth': 'questions about Bases with advanced permissions',
  'docs:permission.setting:read': "checks of a linked document's link sharing",
} as const;

/** Maps each scope to the feature that needs it. Feishu classifies the first as sensitive. */
export const feishuOptionalScopes = {
  'im:message.group_msg': 'questions about files in groups, or follow-ups without a mention',
  'im:message.reactions:write_only': 'reactions on questions',
  'im:chat.access_event.bot_p2p_chat:read': "welcomes when someone opens the bot's chat",
  ...feishuDocumentScopes,
} as const;

export const feishuEvents = [
  'im.message.receive_v1',
  'im.chat.member.bot.added_v1',
  'im.chat.member.user.added_v1',
  'im.chat.member.user.deleted_v1',
  'im.chat.member.user.withdrawn_v1',
  'im.chat.updated_v1',
  'im.chat.access_event.bot_p2p_chat_entered_v1',
] as const;

export const feishuCallbacks = ['card.action.trigger'] as const;

export const feishuSetupSteps = [
  'Create a custom app at https://open.feishu.cn/app (Lark: https://open.larksuite.com/app) and add the Bot feature.',
  'Under Permissions & Scopes, choose Batch import and paste the scopes. Set the range of contacts that the app may read to all members.',
  'Put the App ID and App Secret from Credentials & Basic Info into .env as FEISHU_APP_ID and FEISHU_APP_SECRET, and uncomment the bot in the config.',
  'Run `tabletalk serve` and leave it running: the next step can be saved only while it is connected.',
  'Under Events & Callbacks, choose the persistent connection for both events and callbacks, then add the events and the callback.',
  'Under Version Management & Release, release a version that is available to everyone who will ask.',
  'Run `tabletalk check --send YOUR_EMAIL`, which tries the scopes and sends you sample cards.',
  'Add the bot to a group and mention it with a question, or message it.',
] as const;

export const feishuAppSetup: AppSetup = {
  name: 'feishu',
  title: 'Feishu',
  preset: { platform: 'feishu' },
  credentials: [
    { key: 'appId', variable: 'FEISHU_APP_ID', label: 'App ID, cli_…' },
    { key: 'appSecret', variable: 'FEISHU_APP_SECRET', label: 'App Secret' },
  ],
  steps: feishuSetupSteps,
  snippets: {
    Scopes: formatFeishuScopes([...feishuScopes, ...Object.keys(feishuOptionalScopes)], 2),
    Events: indentLines(feishuEvents),
    Callback: indentLines(feishuCallbacks),
  },
};

export const larkAppSetup: AppSetup = {
  ...feishuAppSetup,
  name: 'lark',
  title: 'Lark',
  preset: { platform: 'feishu', apiUrl: 'https://open.larksuite.com' },
};

/** In the form that the developer console imports. */
export function formatFeishuScopes(scopes: readonly string[], indent?: number): string {
  return JSON.stringify({ scopes: { tenant: scopes, user: [] } }, undefined, indent);
}

function indentLines(items: readonly string[]): string {
  return items.map((item) => `  ${item}`).join('\n');
}
