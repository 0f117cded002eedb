import type { BotConfig } from '../../src/app/config/bot-config.js';
import type { LoadedConfig } from '../../src/app/config/load-config.js';
import type { RuntimeDependencies } from '../../src/app/runtime/runtime.js';
import type { Dialect } from '../../src/sql/dialect.js';
import type { AppSetup, BotCheck } from '../shared/app-setup.js';
import type { ChatAdapter, ChatAdapterContext } from '../shared/chat-adapter.js';

/** The implementations that the entry point passes to the commands. */
export interface CliDependencies extends RuntimeDependencies {
  readonly environment: NodeJS.ProcessEnv;
  openChatAdapter(bot: BotConfig, context: ChatAdapterContext): Promise<ChatAdapter>;
  botChecks(bot: BotConfig): Promise<readonly BotCheck[]>;
  readonly apps: readonly AppSetup[];
  /** The dialect that `import` uses when no database is given. */
  defaultDialect(): Promise<Dialect>;
  /** Creates the demo data if it is missing, and returns the demo config. */
  loadDemoConfig(): Promise<LoadedConfig>;
}
