import type { BotConfig } from '../../src/app/config/bot-config.js';

/** Checks a bot's credentials or scopes without opening a socket. Resolves to warnings; rejects with what to fix. */
export type BotCheck = () => Promise<readonly string[]>;

/** Instructions for creating a bot's app on one platform. Loads no SDK. */
export interface AppSetup {
  /** The value of `init --platform`, also used as the bot's name. */
  readonly name: string;
  readonly title: string;
  /** The keys of the bot's config that are the same for every such app. */
  readonly preset: Pick<BotConfig, 'platform' | 'apiUrl'>;
  /** Each credential has a config key, and an environment variable in which `init` saves it. */
  readonly credentials: readonly { readonly key: string; readonly variable: string; readonly label: string }[];
  readonly steps: readonly string[];
  /** Text that the steps ask the user to add or paste, keyed by heading. */
  readonly snippets: Readonly<Record<string, string>>;
}
