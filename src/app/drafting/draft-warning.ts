/** Why a part of the draft is missing. */
export interface DraftWarning {
  readonly kind: 'unread_statements' | 'dropped_metrics' | 'failed_call' | 'dropped_proposals';
  readonly text: string;
  /** The statements' numbers, or the keys of the metrics or proposals. */
  readonly items: readonly (number | string)[];
}
