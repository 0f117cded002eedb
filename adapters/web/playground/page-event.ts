/** The selected indexes in the page's role and agent pickers, and the open chat. With no `chat`, the latest is meant. */
export interface ChatSelection {
  readonly role: number;
  readonly agent: number;
  readonly chat?: string;
}

export interface PageChat extends Required<ChatSelection> {
  readonly title: string;
  readonly unread: boolean;
  /** When it last changed, in epoch milliseconds. */
  readonly at: number;
}

export interface PageMessage {
  readonly id: string;
  readonly from: 'person' | 'bot';
  readonly html: string;
}

/** What the server pushes to a page. Every connection starts with `conversation`, so none can miss anything. */
export type PageEvent =
  | { readonly kind: 'conversation'; readonly chat?: string; readonly messages: readonly PageMessage[] }
  | { readonly kind: 'message'; readonly message: PageMessage }
  | { readonly kind: 'removed'; readonly id: string }
  | { readonly kind: 'chats'; readonly chats: readonly PageChat[] };
