import type { ApprovalRequest } from '../agent/outcome.js';
import type { Language } from '../language.js';
import type { ChatPlace } from './letter.js';

/** A request that waits for a decision. Its id is that of the turn that made it, which holds the state to go on from. */
export interface Approval {
  readonly id: string;
  readonly bot: string;
  readonly agent: string;
  readonly asker: { readonly id: string; readonly name: string; readonly email?: string };
  readonly place: ChatPlace;
  readonly language: Language;
  readonly request: ApprovalRequest;
  /** The asker fetches the outcome, as a command-line caller does; otherwise it is brought to them. */
  readonly fetched: boolean;
  readonly expiresAt: number;
}

export interface Decision {
  readonly verdict: 'approved' | 'rejected' | 'changes' | 'withdrawn' | 'expired';
  readonly by?: { readonly id: string; readonly name: string };
  readonly comment?: string;
  /** The turn that made it. */
  readonly turnId: string;
}
