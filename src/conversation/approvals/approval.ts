import type { ApprovalRequest } from '../../agent/outcome.js';
import type { Language } from '../../text/language.js';
import type { ChatDestination } from '../destination.js';

/** A request that waits for a decision. Its id is that of the turn that made it, which holds the state to go on from. */
export interface Approval {
  readonly id: string;
  readonly bot: string;
  readonly agent: string;
  readonly asker: { readonly id: string; readonly name: string; readonly email?: string };
  readonly place: ChatDestination;
  readonly language: Language;
  readonly request: ApprovalRequest;
  /** The asker polls for the outcome, as a command-line caller does. Otherwise the bot sends it. */
  readonly polled: boolean;
  readonly expiresAt: number;
}

export interface ApprovalDecision {
  readonly verdict: 'approved' | 'rejected' | 'changes' | 'withdrawn' | 'expired';
  readonly by?: { readonly id: string; readonly name: string };
  readonly comment?: string;
  /** The turn that made it. */
  readonly turnId: string;
}
