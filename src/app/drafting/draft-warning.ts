/** Why a part of the draft is missing. */
export interface DraftWarning {
  readonly kind: 'unread_statements' | 'failed_call' | 'dropped_proposals';
  readonly text: string;
  /** The statements' numbers, or the proposals' keys. */
  readonly items: readonly (number | string)[];
}
