import type { Language } from '../language.js';
import type { Place, Sent } from './place.js';
import type { Action, Reply } from './reply.js';
import type { NewTurn } from './turn.js';

export type ChatPlace = Extract<Place, { kind: 'chat' }>;

/** One thing that a finished turn leaves in the outbox. */
export type Letter =
  SendLetter | UpdateLetter | AsideLetter | NotifyLetter | { readonly kind: 'enqueue'; readonly turn: NewTurn };

interface CardLetter {
  readonly bot: string;
  readonly reply: Reply;
  /** The turn whose state the card's buttons work on. */
  readonly about: string;
}

export interface SendLetter extends CardLetter {
  readonly kind: 'send';
  readonly place: Place;
  /** The turn's one message where it was asked, which takes the place of its progress card. */
  readonly main?: boolean;
}

/** A private message, then a note that says it was sent, or that it could not be. */
interface AsideLetter {
  readonly kind: 'aside';
  readonly private: SendLetter;
  readonly note: SendLetter;
  readonly ifUnreached: Reply;
}

/** Tells the asker that their progress card has become the reply. */
interface NotifyLetter {
  readonly kind: 'notify';
  readonly place: Place;
  readonly language: Language;
}

export interface UpdateLetter extends CardLetter {
  readonly kind: 'update';
  readonly message: Posted;
}

/** A message of the bot's, as it now stands. */
export interface Posted extends Sent {
  readonly bot: string;
  readonly replyId: string;
  readonly turnId: string;
  readonly content: Reply['content']['kind'];
  readonly language: Language;
  readonly actions: readonly Action[];
  readonly restricted?: boolean;
  /** Where the answers to its buttons go. */
  readonly place: ChatPlace;
}
