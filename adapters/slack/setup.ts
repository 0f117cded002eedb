const scopes = [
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

const events = [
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

/**
 * The app's manifest: for Socket Mode, or for `mode: http` given the public address of POST /bots/NAME/events.
 * This file loads no SDK, so `init` and `check` can print it.
 */
export function slackManifest(requestUrl?: string): object {
  const address = requestUrl ? { request_url: requestUrl } : {};
  return {
    display_information: { name: 'Tabletalk', description: "Ask your company's data a question." },
    features: {
      bot_user: { display_name: 'Tabletalk', always_online: true },
      app_home: { messages_tab_enabled: true, messages_tab_read_only_enabled: false },
    },
    oauth_config: { scopes: { bot: scopes } },
    settings: {
      socket_mode_enabled: !requestUrl,
      event_subscriptions: { ...address, bot_events: events },
      interactivity: { is_enabled: true, ...address },
    },
  };
}

export const slackSteps = [
  'At https://api.slack.com/apps choose Create New App, then From a manifest, and paste the manifest.',
  'Install the app to the workspace, and copy the Bot User OAuth Token (xoxb-…) into botToken.',
  'Under Basic Information, generate an app-level token with the scope connections:write, and copy it (xapp-…) into appToken.',
  'Start Tabletalk, and invite the bot to a channel or message it.',
] as const;
