import type { PeopleService } from '../access/people/people.js';
import type { Workspace } from '../app/workspace/workspace.js';
import type { Log } from '../base/log.js';
import type { PromptRenderer } from '../llm/prompt-renderer.js';
import type { BotChannel } from './bot-channel.js';
import type { ConversationStore } from './conversation-store.js';

/** All that working on a turn needs. */
export interface Services {
  readonly workspace: Workspace;
  readonly store: ConversationStore;
  readonly people: PeopleService;
  readonly prompts: PromptRenderer;
  /** By bot name. */
  readonly channels: ReadonlyMap<string, BotChannel>;
  /** Tells workers that a thread has a new turn. */
  readonly wake: (thread: string) => void;
  readonly now: () => number;
  readonly log: Log;
}

export function requireChannel(services: Services, bot: string): BotChannel {
  const channel = services.channels.get(bot);
  if (!channel) throw new Error(`The bot ${bot} is not running.`);
  return channel;
}

/** Where a bot's people are looked up. */
export function botDirectorySource(services: Services, bot: string): Parameters<PeopleService['identify']>[0] {
  return { bot, directory: requireChannel(services, bot).directory };
}
