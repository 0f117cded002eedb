/** Identifies a conversation by the selected indexes in the page's role and agent pickers. */
export interface ChatSelection {
  readonly role: number;
  readonly agent: number;
}

export interface PageMessage {
  readonly id: string;
  readonly from: 'person' | 'bot';
  readonly html: string;
}

/** What the server pushes to a page. Every connection starts with `conversation`, so none can miss anything. */
export type PageEvent =
  | { readonly kind: 'conversation'; readonly messages: readonly PageMessage[] }
  | { readonly kind: 'message'; readonly message: PageMessage }
  | { readonly kind: 'removed'; readonly id: string }
  | { readonly kind: 'unread'; readonly seats: readonly ChatSelection[] };
