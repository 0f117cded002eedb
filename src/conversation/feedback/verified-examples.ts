import { digest } from '../../base/digest.js';
import type { ModelExample } from '../../semantic/model.js';
import type { RecordStore } from '../../store/records.js';
import type { Store } from '../../store/store.js';
import { normalizeMessage } from '../../text/language.js';

/** An answer that an admin or an approver has marked right. It is both an example and an eval case. */
export interface VerifiedExample extends Pick<ModelExample, 'question' | 'sql'> {
  readonly agent: string;
  readonly by: string;
  readonly at: number;
  /** The moment that its question's periods count from. */
  readonly asOf: number;
}

export function verifiedExampleKey(agent: string, question: string): string {
  return digest(agent, normalizeMessage(question));
}

export function verifiedExampleRecords(store: Store): RecordStore<VerifiedExample> {
  return store.records('verified');
}
