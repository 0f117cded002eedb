import type { FeishuBotConfig } from '../../src/config/bot.js';
import { defaultSurfaceOptions } from '../surface.js';
import { feishuApi, ownId } from './api.js';

export function feishuTrials(config: FeishuBotConfig): (() => Promise<unknown>)[] {
  return [() => ownId(feishuApi(config, defaultSurfaceOptions))];
}
