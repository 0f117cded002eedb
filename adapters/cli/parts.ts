import type { BotConfig } from '../../src/config/bot.js';
import type { LoadedConfig } from '../../src/config/load-config.js';
import type { Dialect } from '../../src/datasources/dialect.js';
import type { RuntimeParts } from '../../src/runtime.js';
import type { AppSetup, BotTrial } from '../app-setup.js';
import type { Surface, SurfaceContext } from '../surface.js';

/** The concrete things that the entry point hands to the commands. */
export interface Parts extends RuntimeParts {
  readonly environment: NodeJS.ProcessEnv;
  openSurface(bot: BotConfig, context: SurfaceContext): Promise<Surface>;
  trialsOf(bot: BotConfig): Promise<readonly BotTrial[]>;
  readonly apps: readonly AppSetup[];
  /** The dialect that `import` writes when it has no database to go by. */
  defaultDialect(): Promise<Dialect>;
  /** Makes the demo's data if need be, and gives its config. */
  demo(): Promise<LoadedConfig>;
}
