import type { AppSetup } from '../../shared/app-setup.js';

export interface InitBot {
  readonly app: AppSetup;
  /** Keyed by config key. Undefined until the app has been created. */
  readonly credentials?: Readonly<Record<string, string>>;
}

/** Instructions for creating each bot's app. */
export function formatPlatformSteps(bots: readonly InitBot[], command: (text: string) => string): string {
  const text = bots.map((bot) => `\n\n${setupLines(bot).join('\n')}`).join('');
  return text.replace(/`tabletalk (.+?)`/g, (_whole, words: string) => `\`${command(words)}\``);
}

function setupLines({ app, credentials }: InitBot): string[] {
  return [
    `To set up the ${app.title} bot:`,
    ...app.steps.map((step, index) => `  ${index + 1}. ${step}`),
    ...(credentials ? ['  The credentials that you gave are already in .env, and the bot is in the config.'] : []),
    ...Object.entries(app.snippets).flatMap(([heading, text]) => ['', `${heading}:`, text]),
  ];
}
