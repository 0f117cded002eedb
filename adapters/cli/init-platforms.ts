import { feishuCallbacks, feishuEvents, feishuOptionalScopes, feishuScopes, feishuSteps } from '../feishu/setup.js';
import { slackManifest, slackSteps } from '../slack/setup.js';

export type Platform = 'slack' | 'feishu' | 'lark';

export interface Bot {
  readonly platform: Platform;
  /** By their keys in the config. Left out until the app has been made. */
  readonly credentials?: Readonly<Record<string, string>>;
}

export function credentialsOf(platform: Platform): { key: string; variable: string; label: string }[] {
  return platform === 'slack'
    ? [
        { key: 'botToken', variable: 'SLACK_BOT_TOKEN', label: 'Bot User OAuth Token, xoxb-…' },
        { key: 'appToken', variable: 'SLACK_APP_TOKEN', label: 'App-level token, xapp-…' },
      ]
    : [
        { key: 'appId', variable: 'FEISHU_APP_ID', label: 'App ID, cli_…' },
        { key: 'appSecret', variable: 'FEISHU_APP_SECRET', label: 'App Secret' },
      ];
}

/** How to make each bot's app. */
export function platformSteps(bots: readonly Bot[]): string {
  return bots.map((bot) => `${(bot.platform === 'slack' ? slackText : feishuText)(bot).join('\n')}\n\n`).join('');
}

function slackText(bot: Bot): string[] {
  return ['Slack', ...numbered(slackSteps, bot), '', 'Manifest:', JSON.stringify(slackManifest(), undefined, 2)];
}

function feishuText(bot: Bot): string[] {
  const list = (title: string, items: readonly string[]): string[] => [
    '',
    `${title}:`,
    ...items.map((item) => `  ${item}`),
  ];
  return [
    bot.platform === 'lark' ? 'Lark' : 'Feishu',
    ...numbered(feishuSteps, bot),
    ...list('Scopes', feishuScopes),
    ...list('Optional, for follow-ups in a thread that do not mention the bot', feishuOptionalScopes),
    ...list('Events', feishuEvents),
    ...list('Callback', feishuCallbacks),
  ];
}

function numbered(steps: readonly string[], { platform, credentials }: Bot): string[] {
  const variables = credentialsOf(platform).map(({ variable }) => variable);
  const where = credentials
    ? []
    : [`  The credentials go into .env as ${variables.join(' and ')}; then uncomment the bot in the config.`];
  return [...steps.map((step, at) => `  ${at + 1}. ${step}`), ...where];
}
