import type { People } from '../access/people.js';
import type { Prompts } from '../llm/prompts.js';
import type { Log } from '../log.js';
import type { Store } from '../store/store.js';
import type { Workspace } from '../workspace/workspace.js';
import type { Channel } from './channel.js';

/** All that working on a turn needs. */
export interface Desk {
  readonly workspace: Workspace;
  readonly store: Store;
  readonly people: People;
  readonly prompts: Prompts;
  /** By bot name. */
  readonly channels: ReadonlyMap<string, Channel>;
  /** Tells workers that a thread has a new turn. */
  readonly wake: (thread: string) => void;
  readonly now: () => number;
  readonly log: Log;
}

export function channelOf(desk: Desk, bot: string): Channel {
  const channel = desk.channels.get(bot);
  if (!channel) throw new Error(`The bot ${bot} is not running.`);
  return channel;
}

/** Where a bot's people are looked up. */
export function sourceOf(desk: Desk, bot: string): Parameters<People['identify']>[0] {
  return { bot, directory: channelOf(desk, bot).directory };
}
