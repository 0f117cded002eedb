/** Whose conversation, and with which agent: positions in the page's two pickers. */
export interface Seat {
  readonly role: number;
  readonly agent: number;
}

export interface ShownMessage {
  readonly id: string;
  readonly from: 'person' | 'bot';
  readonly html: string;
}

/** What the server pushes to a page. Every connection starts with `conversation`, so none can miss anything. */
export type PageEvent =
  | { readonly kind: 'conversation'; readonly messages: readonly ShownMessage[] }
  | { readonly kind: 'message'; readonly message: ShownMessage }
  | { readonly kind: 'removed'; readonly id: string }
  | { readonly kind: 'unread'; readonly seats: readonly Seat[] };
