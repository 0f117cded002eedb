import type { AppSetup } from '../shared/app-setup.js';

export const slackScopes = [
  'app_mentions:read',
  'channels:history',
  'channels:read',
  'chat:write',
  'files:read',
  'files:write',
  'groups:history',
  'groups:read',
  'im:history',
  'im:read',
  'im:write',
  'mpim:history',
  'mpim:read',
  'usergroups:read',
  'users:read',
  'users:read.email',
];

const botEvents = [
  'app_mention',
  'channel_shared',
  'channel_unshared',
  'member_joined_channel',
  'member_left_channel',
  'message.channels',
  'message.groups',
  'message.im',
  'message.mpim',
];

export function slackManifest(): object {
  return {
    display_information: { name: 'Tabletalk', description: "Ask your company's data a question." },
    features: {
      bot_user: { display_name: 'Tabletalk', always_online: true },
      app_home: { messages_tab_enabled: true, messages_tab_read_only_enabled: false },
    },
    oauth_config: { scopes: { bot: slackScopes } },
    settings: {
      socket_mode_enabled: true,
      event_subscriptions: { bot_events: botEvents },
      interactivity: { is_enabled: true },
    },
  };
}

export const slackSetupSteps = [
  'At https://api.slack.com/apps choose Create New App, then From a manifest, and paste the manifest.',
  'Install the app to the workspace, and put the Bot User OAuth Token (xoxb-…) into .env as SLACK_BOT_TOKEN.',
  'Under Basic Information, generate an app-level token with the scope connections:write. Put it (xapp-…) into .env as SLACK_APP_TOKEN, and uncomment the bot in the config.',
  'Run `tabletalk serve` and leave it running.',
  'Run `tabletalk check --send YOUR_EMAIL`, which tries the scopes and sends you sample cards.',
  'Invite the bot to a channel and mention it with a question, or message it.',
] as const;

export const slackAppSetup: AppSetup = {
  name: 'slack',
  title: 'Slack',
  preset: { platform: 'slack' },
  credentials: [
    { key: 'botToken', variable: 'SLACK_BOT_TOKEN', label: 'Bot User OAuth Token, xoxb-…' },
    { key: 'appToken', variable: 'SLACK_APP_TOKEN', label: 'App-level token, xapp-…' },
  ],
  steps: slackSetupSteps,
  snippets: { Manifest: JSON.stringify(slackManifest(), undefined, 2) },
};
