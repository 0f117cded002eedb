/** Where a message is to go. */
export type Place =
  | {
      readonly kind: 'chat';
      readonly chatId: string;
      readonly direct: boolean;
      /** The message being answered, and the first of its platform thread if it was a reply. */
      readonly replyTo?: { readonly messageId: string; readonly rootId?: string };
    }
  | { readonly kind: 'person'; readonly personId: string };

/** A message that was sent. */
export interface Sent {
  readonly chatId: string;
  readonly messageId: string;
}

export interface SendOptions {
  /** At most 50 characters. Sending twice with one key leaves one message. */
  readonly key: string;
  /** An earlier attempt with this key may have arrived. */
  readonly uncertain?: boolean;
  /** False once another process may be about to send the same. Where keys are not the platform's own, ask it last thing. */
  readonly held?: () => boolean;
}

/** The platform will never take this message, so trying again is pointless: the bot left the chat, say. */
export class Undeliverable extends Error {
  override readonly name = 'Undeliverable';
}
