import type { BotConfig } from '../src/config/bot.js';

/** Tries a bot's credentials or scopes, and opens no socket. Resolves to warnings, and rejects with what to fix. */
export type BotTrial = () => Promise<readonly string[]>;

/** How the app behind a bot is made on one platform. It loads no SDK. */
export interface AppSetup {
  /** What `init --platform` calls it, and so the bot's name. */
  readonly name: string;
  readonly title: string;
  /** The keys of the bot's config that are the same for every such app. */
  readonly preset: Pick<BotConfig, 'platform' | 'apiUrl'>;
  /** Each with its key in the config, and the variable that `init` keeps it in. */
  readonly credentials: readonly { readonly key: string; readonly variable: string; readonly label: string }[];
  readonly steps: readonly string[];
  /** What the steps say to add or paste, by its heading. */
  readonly lists: Readonly<Record<string, string>>;
}
