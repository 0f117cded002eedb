/** Where a message is to go. */
export type Destination =
  | {
      readonly kind: 'chat';
      readonly chatId: string;
      readonly direct: boolean;
      /** The message being answered, and the first of its platform thread if it was a reply. */
      readonly replyTo?: { readonly messageId: string; readonly rootId?: string };
    }
  | { readonly kind: 'person'; readonly personId: string };

export interface SendOptions {
  /** At most 50 characters. Sending twice with one key leaves one message. */
  readonly key: string;
  /** The sender of the turn that is being answered. A direct chat is theirs. */
  readonly sender?: string;
  /** An earlier attempt with this key may have arrived. */
  readonly uncertain?: boolean;
  /**
   * Returns false once another process may be about to send the same message. If the platform has no idempotency keys,
   * call it just before sending.
   */
  readonly held?: () => boolean;
}

/** The platform will never take this message, so trying again is pointless: the bot left the chat, say. */
export class UndeliverableError extends Error {
  override readonly name = 'UndeliverableError';
}

export type ChatDestination = Extract<Destination, { kind: 'chat' }>;
