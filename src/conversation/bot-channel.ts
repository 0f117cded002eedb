import type { Directory } from '../access/people/directory.js';
import type { BotDirectory } from '../access/people/people.js';
import type { Answer } from '../agent/outcome.js';
import type { MessageRef } from '../store/payloads.js';
import type { Language } from '../text/language.js';
import type { SharedFile } from './chat-event.js';
import type { ChatDestination, Destination, SendOptions } from './destination.js';
import type { LinkedDocuments } from './linked-documents.js';
import type { Reply } from './reply.js';

/** How the core reaches the people of one bot. */
export interface BotChannel {
  readonly directory: Directory;
  readonly documents?: LinkedDocuments;
  /** The agent or agents of a chat that no admin has bound. */
  defaultAgent(chatId: string): string | readonly string[] | undefined;
  /** Starts to draw the chart of an answer that is about to be sent. It sends nothing, and never throws. */
  prepare?(answer: Answer, language: Language): void;
  /** Resolves to nothing when no card was left: dropped progress, or a file. */
  send(reply: Reply, place: Destination, options: SendOptions): Promise<MessageRef | undefined>;
  /** Rejects as soon as the file proves larger than `maxBytes`. */
  download(file: SharedFile, maxBytes: number): Promise<Buffer>;
  /** The files that someone other than the bot sent in a message. Rejects unless that is known. */
  listMessageFiles?(message: MessageRef): Promise<readonly SharedFile[]>;
  update(reply: Reply, message: MessageRef): Promise<void>;
  /** Shows without a message that a question is being worked on. Resolves to nothing where the bot may not. */
  acknowledge?(place: ChatDestination): Promise<Acknowledgement | undefined>;
  /** Tells a person that their reply has come, where an edited card notifies nobody. */
  notify?(personId: string, language: Language, place: Destination, options: SendOptions): Promise<void>;
  /**
   * For platforms with tight rate limits: the wait before an acknowledged question gets a progress card, and before
   * that card's first edit.
   */
  readonly progressIntervalMs?: number;
}

export interface Acknowledgement {
  end(): Promise<void>;
}

/** By bot name. */
export type BotChannels = ReadonlyMap<string, BotChannel>;

export function requireChannel(channels: BotChannels, bot: string): BotChannel {
  const channel = channels.get(bot);
  if (!channel) throw new Error(`The bot ${bot} is not running.`);
  return channel;
}

/** Where a bot's people are looked up. */
export function botDirectorySource(channels: BotChannels, bot: string): BotDirectory {
  return { bot, directory: requireChannel(channels, bot).directory };
}
