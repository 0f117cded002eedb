import type { Example } from '../semantic/model.js';
import type { Records } from '../store/records.js';
import type { Store } from '../store/store.js';

/** An answer that an admin or an approver has marked right. It is both an example and an eval case. */
export interface Verified extends Example {
  readonly agent: string;
  readonly by: string;
  readonly at: number;
  /** The moment that its question's periods count from. */
  readonly asOf: number;
  /** Its question names no period that moves with the calendar, so its SQL stays right. */
  readonly timeless: boolean;
}

export function verifiedIn(store: Store): Records<Verified> {
  return store.records('verified');
}
