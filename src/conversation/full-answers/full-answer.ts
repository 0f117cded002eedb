import type { AnalysisOutcome, Answer } from '../../agent/outcome.js';
import type { Provenance } from '../../agent/provenance/provenance.js';
import type { KeyValueStore } from '../../store/key-value.js';
import type { SharedFile } from '../chat-event.js';
import type { Reply } from '../reply.js';

/** An answer as it was sent, with all its rows, and what decides who may open it on the web. */
export interface FullAnswer {
  readonly reply: Reply & { readonly content: Answer | AnalysisOutcome };
  readonly bot: string;
  readonly agent: string;
  readonly asker: { readonly id: string; readonly fingerprint: string };
  /** The chat whose binding applied. */
  readonly homeChat: { readonly id: string; readonly isGroup: boolean };
  /** The group that was shown the card. Left out, the card went to the asker alone. */
  readonly shownIn?: string;
  /** Its rows, under the guarded SQL that read them, and all that its prompts held. */
  readonly provenance: Provenance;
  /** Online documents that it was read from, which have permissions of their own. */
  readonly documents: readonly SharedFile[];
}

export function fullAnswerPath(replyId: string): string {
  return `/answers/${encodeURIComponent(replyId)}`;
}

export function saveFullAnswer(entries: KeyValueStore, answer: FullAnswer, ttlMs: number): Promise<void> {
  return entries.set(`full:${answer.reply.id}`, answer, ttlMs);
}

export function findFullAnswer(entries: KeyValueStore, replyId: string): Promise<FullAnswer | undefined> {
  return entries.get(`full:${replyId}`);
}
