import type { ModelUsage } from '../agent/state.js';

/** What every platform's events become. */
export type ChatEvent = ChatMessageEvent | ClickEvent | JoinEvent;

interface ChatEventBase {
  /** The same for every delivery of one event, and different for any other event of the bot. */
  readonly key: string;
  readonly chatId: string;
  /** A person id: `feishu:user:ou_1`. */
  readonly senderId: string;
  /** The event itself shows the sender to be from another organisation. */
  readonly outsider?: boolean;
  /** When the person acted, in epoch milliseconds. */
  readonly at: number;
}

export interface ChatMessageEvent extends ChatEventBase {
  readonly kind: 'message';
  readonly messageId: string;
  /** The first message of the platform's thread, when this one is a reply. */
  readonly rootId?: string;
  /** The message that it quotes, when that is not the first. */
  readonly parentId?: string;
  /** A one-to-one chat with the bot. */
  readonly direct: boolean;
  /** A mention or a direct message. Other replies count only in a thread where the bot asked the sender something or answered them. */
  readonly addressed: boolean;
  /** It was edited, and so may have arrived before with no mention. */
  readonly edited?: boolean;
  /** Plain text, without the bot's own mention. */
  readonly text: string;
  readonly files: readonly SharedFile[];
  /** Set once its voice recordings have been transcribed, and added to `text`. */
  readonly heard?: { readonly text: string; readonly durationMs: number; readonly usage: ModelUsage };
}

export interface SharedFile {
  /** Whatever the platform needs to download it. */
  readonly id: string;
  readonly name: string;
  readonly bytes?: number;
  /** A link to an online document, which has its own permissions. */
  readonly linked?: boolean;
  /** A voice message or an audio clip that was recorded in the chat app. */
  readonly voice?: { readonly speakerId: string; readonly durationMs?: number };
}

export interface ClickEvent extends ChatEventBase {
  readonly kind: 'click';
  /** The message that holds the card. */
  readonly messageId: string;
  /** The button's or the option's value. It comes from outside, so it may be made up. */
  readonly value: string;
  /** What was typed in the card's text field. */
  readonly input?: string;
}

/** The bot was added to a chat, or someone opened a direct chat with it for the first time. */
interface JoinEvent extends ChatEventBase {
  readonly kind: 'join';
  readonly direct?: boolean;
}

/** Stores an event. An adapter acknowledges it only once this resolves, and not at all if it rejects. */
export type ReceiveEvent = (event: ChatEvent) => Promise<void>;
