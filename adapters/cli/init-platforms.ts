import type { AppSetup } from '../app-setup.js';

export interface Bot {
  readonly app: AppSetup;
  /** By their keys in the config. Left out until the app has been made. */
  readonly credentials?: Readonly<Record<string, string>>;
}

/** How to make each bot's app. */
export function platformSteps(bots: readonly Bot[]): string {
  return bots.map((bot) => `${linesFor(bot).join('\n')}\n\n`).join('');
}

function linesFor({ app, credentials }: Bot): string[] {
  const variables = app.credentials.map(({ variable }) => variable).join(' and ');
  return [
    app.title,
    ...app.steps.map((step, at) => `  ${at + 1}. ${step}`),
    ...(credentials ? [] : [`  The credentials go into .env as ${variables}; then uncomment the bot in the config.`]),
    ...Object.entries(app.lists).flatMap(([heading, text]) => ['', `${heading}:`, text]),
  ];
}
