import type { AppSetup } from '../app-setup.js';

export interface Bot {
  readonly app: AppSetup;
  /** By their keys in the config. Left out until the app has been made. */
  readonly credentials?: Readonly<Record<string, string>>;
}

/** How to make each bot's app. */
export function platformSteps(bots: readonly Bot[], command: (text: string) => string): string {
  const text = bots.map((bot) => `\n\n${linesFor(bot).join('\n')}`).join('');
  return text.replace(/`tabletalk (.+?)`/g, (_whole, words: string) => `\`${command(words)}\``);
}

function linesFor({ app, credentials }: Bot): string[] {
  return [
    `To set up the ${app.title} bot:`,
    ...app.steps.map((step, at) => `  ${at + 1}. ${step}`),
    ...(credentials ? ['  The credentials that you gave are already in .env, and the bot is in the config.'] : []),
    ...Object.entries(app.lists).flatMap(([heading, text]) => ['', `${heading}:`, text]),
  ];
}
