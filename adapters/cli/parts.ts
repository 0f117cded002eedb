import type { BotConfig } from '../../src/config/bot.js';
import type { LoadedConfig } from '../../src/config/load-config.js';
import type { RuntimeParts } from '../../src/runtime.js';
import type { Surface, SurfaceContext } from '../surface.js';

/** The concrete things that the entry point hands to the commands. */
export interface Parts extends RuntimeParts {
  readonly environment: NodeJS.ProcessEnv;
  openSurface(bot: BotConfig, context: SurfaceContext): Promise<Surface>;
  /** Makes the demo's data if need be, and gives its config. */
  demo(): Promise<LoadedConfig>;
}
