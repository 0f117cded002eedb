import type { Directory } from '../access/directory.js';
import type { Language } from '../language.js';
import type { SharedFile } from './chat-event.js';
import type { ChatPlace } from './letter.js';
import type { Place, SendOptions, Sent } from './place.js';
import type { Reply } from './reply.js';

/** How the core reaches the people of one bot. */
export interface Channel {
  readonly directory: Directory;
  /** The agent of a chat that no admin has bound. */
  defaultAgent(chatId: string): string | undefined;
  /** Resolves to nothing when no card was left: dropped progress, or a file. */
  send(reply: Reply, place: Place, options: SendOptions): Promise<Sent | undefined>;
  /** Rejects as soon as the file proves larger than `maxBytes`. */
  download(file: SharedFile, maxBytes: number): Promise<Buffer>;
  /** The files that someone other than the bot sent in a message. Rejects unless that is known. */
  filesIn?(message: Sent): Promise<readonly SharedFile[]>;
  update(reply: Reply, message: Sent): Promise<void>;
  /** Shows without a message that a question is being worked on. Resolves to nothing where the bot may not. */
  acknowledge?(place: ChatPlace): Promise<Acknowledgement | undefined>;
  /** Tells a person that their reply has come, where an edited card notifies nobody. */
  notify?(personId: string, language: Language, place: Place, options: SendOptions): Promise<void>;
  /** Where calls are scarce: how long an acknowledged question waits for a progress card, and that for its first edit. */
  readonly progressIntervalMs?: number;
}

export interface Acknowledgement {
  end(): Promise<void>;
}
